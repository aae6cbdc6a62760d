import { defineEvent, Id, Profile } from "@keelson/core-contracts";
import { z } from "zod";

const packages = { producers: ["entity-graph"], consumers: [] };

export const EntityCreated = defineEvent({
  type: "entity.created",
  summary: "A person, agent or service became known. The event names its artifact.",
  ...packages,
  payload: z.strictObject({}),
});

export const KeyCreated = defineEvent({
  type: "key.created",
  summary: "An entity was given a key.",
  ...packages,
  payload: z.strictObject({ keyId: Id, profile: Profile }),
});

export const KeyRotated = defineEvent({
  type: "key.rotated",
  summary: "A key was given a new secret.",
  ...packages,
  payload: z.strictObject({ keyId: Id, graceMinutes: z.int() }),
});

export const KeyRevoked = defineEvent({
  type: "key.revoked",
  summary: "A key stopped working.",
  ...packages,
  payload: z.strictObject({ keyId: Id }),
});

export const entityEvents = [EntityCreated, KeyCreated, KeyRotated, KeyRevoked];
