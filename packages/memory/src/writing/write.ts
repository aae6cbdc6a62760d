import type { Artifact, ArtifactDraft, ArtifactKind } from "@keelson/artifact-store";
import { type Caller, requireScope } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { type Appended, draft, type EventDraft } from "@keelson/event-store";
import type { MemoryDeps } from "../deps.js";
import { entriesOfArtifact, entriesOfEvent } from "../indexing/entries.js";
import { MemoryWritten, SourceWritten } from "../model/events.js";
import { MemoryKind } from "../model/kinds.js";

/* The one write path: a change, its event and its index entries commit together. */

export async function writeArtifact(
  { artifacts, journal, index }: MemoryDeps,
  tx: Transaction,
  caller: Caller,
  kind: ArtifactKind,
  change: Omit<ArtifactDraft, "provenance">,
): Promise<Artifact> {
  requireScope(caller, change.project, change.sensitivity);
  const actor = caller.entityId;
  const { artifact, outcome } = await artifacts.put(tx, kind, { ...change, provenance: { actor } });
  if (outcome === "unchanged") return artifact;

  const { id, project, origin, sensitivity, status } = artifact;
  const envelope = { project, stream: id, actor, origin, sensitivity, artifacts: [artifact] };
  const type = kind === MemoryKind ? MemoryWritten : SourceWritten;
  await journal.append(tx, [draft(type, { status }, envelope)]);
  await index.remove(tx, [id]);
  await index.add(tx, entriesOfArtifact(artifact));
  return artifact;
}

export async function writeEvents(
  { journal, index }: MemoryDeps,
  tx: Transaction,
  caller: Caller,
  drafts: readonly EventDraft[],
): Promise<Appended[]> {
  for (const { project, sensitivity } of drafts) requireScope(caller, project, sensitivity);
  const results = await journal.append(tx, drafts);
  const fresh = results.filter(({ outcome }) => outcome === "appended");
  await index.add(
    tx,
    fresh.flatMap(({ event }) => entriesOfEvent(event)),
  );
  return results;
}
