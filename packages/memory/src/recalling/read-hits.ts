import { type Artifact, bodyOf } from "@keelson/artifact-store";
import { type Caller, toIso } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import type { Hit } from "@keelson/retrieval";
import type { MemoryDeps } from "../deps.js";
import { MemoryKind, SourceKind } from "../model/kinds.js";
import { messageIn } from "../model/messages.js";
import type { RecallResult } from "./result.js";

/** The text behind each hit. One that has been erased since, or is out of scope, is left out. */
export async function readHits(
  { database, journal, artifacts }: MemoryDeps,
  { grant }: Caller,
  hits: readonly Hit[],
): Promise<RecallResult[]> {
  const eventIds = hits.filter(({ version }) => version === null).map(({ id }) => id);
  const events = await journal.find(database, grant, eventIds);

  const documents = new Map<string, Artifact | undefined>();
  for (const { id, version } of hits) {
    if (version === null || documents.has(id)) continue;
    documents.set(id, await artifacts.get(database, grant, id, version));
  }

  return hits.flatMap((hit) => {
    const record = events.get(hit.id) ?? documents.get(hit.id);
    const content = record && ("stream" in record ? ofMessage(record) : ofArtifact(record, hit));
    if (!content) return [];
    const { id, project, origin, sensitivity } = record;
    const score = Math.round(hit.score * 1000) / 1000;
    return { id, project, ...content, origin, sensitivity, time: toIso(hit.time), score };
  });
}

function ofMessage(event: JournalEvent) {
  const message = messageIn(event);
  if (!message) return undefined;
  const { text, ref = null, role, speaker } = message;
  return { kind: "message", text, ref, role, ...(speaker && { speaker }) } as const;
}

function ofArtifact(artifact: Artifact, { start, end }: Hit) {
  const memory = bodyOf(MemoryKind, artifact);
  if (memory) return { kind: "memory", text: memory.text, ref: null } as const;

  const source = bodyOf(SourceKind, artifact);
  if (!source) return undefined;
  const { text, ref = null } = source;
  const line = text.slice(0, start).split("\n").length;
  return { kind: "passage", text: text.slice(start, end), ref, line } as const;
}
