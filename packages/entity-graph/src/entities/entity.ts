import { defineArtifactKind } from "@keelson/artifact-store";
import { EntityKind, Grant, Name, type Profile, Trust } from "@keelson/core-contracts";
import { z } from "zod";

export const Entity = defineArtifactKind({
  kind: "entity",
  body: z.strictObject({
    name: Name,
    kind: EntityKind,
    trust: Trust,
    /** The most that any of its keys can do. */
    grant: Grant,
  }),
  lifecycle: { active: [] },
  collectable: [],
});
export type Entity = z.infer<typeof Entity.body>;

/** Who a new key's holder is taken to be. */
export const HOLDERS: Readonly<Record<Profile, Pick<Entity, "kind" | "trust">>> = {
  "read-only": { kind: "agent", trust: "sub-user" },
  proposer: { kind: "agent", trust: "sub-user" },
  agent: { kind: "agent", trust: "sub-user" },
  service: { kind: "service", trust: "sub-user" },
  app: { kind: "service", trust: "sub-user" },
  auditor: { kind: "service", trust: "sub-user" },
  reviewer: { kind: "person", trust: "delegate" },
  owner: { kind: "person", trust: "admin" },
};
