import type { ArtifactDraft, ArtifactKind } from "@keelson/artifact-store";
import type { EventType } from "@keelson/core-contracts";
import type { z } from "zod";
import { filingBy, type Writing } from "../deps.js";
import { firstVersionOf } from "./first-version.js";

/** Stores the next version of an entity or a channel, with the event that names it. */
export async function saveVersion<Body extends z.ZodType, Status extends string>(
  { artifacts, journal, tx, caller }: Writing,
  kind: ArtifactKind<Body, Status>,
  version: Pick<
    ArtifactDraft<z.input<Body>, Status>,
    "id" | "body" | "status" | "parents" | "capabilities"
  >,
  told: { type: EventType; payload: unknown },
) {
  const [filing, actor] = [filingBy(caller), caller.entityId];
  const { artifact } = await artifacts.put(tx, kind, {
    ...filing,
    ...version,
    provenance: { actor },
  });
  const identity = artifact.version === "1.0.0" ? firstVersionOf(artifact.id) : undefined;
  await journal.append(tx, [
    { ...told, ...filing, stream: artifact.id, actor, identity, artifacts: [artifact] },
  ]);
  return artifact;
}
