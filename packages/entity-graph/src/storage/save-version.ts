import type { ArtifactDraft, ArtifactKind } from "@keelson/artifact-store";
import type { EventType } from "@keelson/core-contracts";
import type { z } from "zod";
import { buildLabels, type GraphWriter } from "../deps.js";
import { toFirstVersionIdentity } from "./first-version.js";

/** Stores the next version of an entity or a channel, with the event that names it. */
export async function saveVersion<Body extends z.ZodType, Status extends string>(
  { artifacts, journal, tx, caller }: GraphWriter,
  kind: ArtifactKind<Body, Status>,
  version: Pick<
    ArtifactDraft<z.input<Body>, Status>,
    "id" | "body" | "status" | "parents" | "capabilities"
  >,
  event: { type: EventType; payload: unknown },
) {
  const [labels, actor] = [buildLabels(caller), caller.entityId];
  const { artifact } = await artifacts.put(tx, kind, {
    ...labels,
    ...version,
    provenance: { actor },
  });
  const identity = artifact.version === "1.0.0" ? toFirstVersionIdentity(artifact.id) : undefined;
  await journal.append(tx, [
    { ...event, ...labels, stream: artifact.id, actor, identity, artifacts: [artifact] },
  ]);
  return artifact;
}
