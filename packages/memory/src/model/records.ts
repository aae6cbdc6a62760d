import type { Artifact } from "@keelson/artifact-store";
import { FULL_GRANT, toBatches } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import type { ReadContext } from "../deps.js";
import { inferAudience } from "./audience.js";
import { type MemoryBody, MemoryKind, type SourceBody, SourceKind } from "./kinds.js";
import type { MemoryStatus } from "./lifecycle.js";
import { type Message, readEventMessage } from "./messages.js";

/*
 * Loads memories, sources and messages without checking who is asking. The checks are in
 * `visibility.ts`.
 */

type StoredArtifact<Kind, Body> = Artifact & { kind: Kind; status: MemoryStatus; body: Body };
/** A memory as it is stored: one version of its artifact. */
export type StoredMemory = StoredArtifact<"memory", MemoryBody>;
export type StoredSource = StoredArtifact<"source", SourceBody>;
export type StoredMessage = JournalEvent & { kind: "message"; status: "active"; body: Message };
export type StoredRecord = StoredMemory | StoredSource | StoredMessage;

export type RecordStores = Pick<ReadContext, "artifacts" | "journal" | "reader">;

export const isMemory = (record: StoredRecord | undefined): record is StoredMemory =>
  record?.kind === "memory";

export function toStoredArtifact(artifact: Artifact | undefined) {
  const isOurs = artifact?.kind === MemoryKind.kind || artifact?.kind === SourceKind.kind;
  if (!isOurs || !artifact.body) return undefined;
  const stored = artifact as StoredMemory | StoredSource;
  const { body, provenance } = stored;
  const audience = body.audience === undefined && inferAudience(body, provenance.actor);
  return audience ? ({ ...stored, body: { ...body, audience } } as typeof stored) : stored;
}

export function toStoredMessage(event: JournalEvent): StoredMessage | undefined {
  const body = readEventMessage(event);
  return body?.recallable ? { kind: "message", status: "active", body, ...event } : undefined;
}

/** Each record as it is now, in the order asked for. Unknown and erased ones are left out. */
export async function loadRecords(
  { artifacts, journal, reader }: RecordStores,
  ids: Iterable<string>,
): Promise<Map<string, StoredRecord>> {
  const wanted = [...new Set(ids)];
  const found = new Map<string, StoredRecord | undefined>(wanted.map((id) => [id, undefined]));
  const isEvent = (id: string) => id.startsWith("evt_");

  for (const event of (await journal.find(reader, FULL_GRANT, wanted.filter(isEvent))).values()) {
    found.set(event.id, toStoredMessage(event));
  }
  const others = wanted.filter((id) => !isEvent(id));
  for await (const some of toBatches(others, 500)) {
    for await (const artifact of artifacts.list(reader, FULL_GRANT, { ids: some, latest: true })) {
      found.set(artifact.id, toStoredArtifact(artifact));
    }
  }
  return new Map(
    [...found].filter((entry): entry is [string, StoredRecord] => entry[1] !== undefined),
  );
}

/**
 * Loads the latest version of each memory, in the order asked for. It does not check the caller's
 * scope, so use `readItemsById` for anything that the caller will see.
 */
export async function loadMemories(stores: RecordStores, ids: Iterable<string>) {
  return [...(await loadRecords(stores, ids)).values()].filter(isMemory);
}

/** One earlier version, unless it has been erased. */
export async function loadVersion<Kind extends StoredMemory | StoredSource>(
  { artifacts, reader }: RecordStores,
  record: Kind,
  version: string,
): Promise<Kind | undefined> {
  if (version === record.version) return record;
  return toStoredArtifact(await artifacts.get(reader, FULL_GRANT, record.id, version)) as
    | Kind
    | undefined;
}

/** Every version that has not been erased, oldest first. */
export async function loadHistory<Kind extends StoredMemory | StoredSource>(
  { artifacts, reader }: RecordStores,
  { id }: Kind,
): Promise<Kind[]> {
  const history: Kind[] = [];
  for await (const artifact of artifacts.list(reader, FULL_GRANT, { ids: [id] })) {
    const version = toStoredArtifact(artifact);
    if (version) history.push(version as Kind);
  }
  return history;
}
