import type { Artifact } from "@keelson/artifact-store";
import { FULL_GRANT } from "@keelson/core-contracts";
import { batches } from "@keelson/core-contracts/internal";
import type { JournalEvent } from "@keelson/event-store";
import type { Reading } from "../deps.js";
import { type MemoryBody, MemoryKind, type SourceBody, SourceKind } from "./kinds.js";
import type { Status } from "./lifecycle.js";
import { type Message, messageIn } from "./messages.js";

/* The three things that memory keeps, read with no regard to who is asking: see `visibility`. */

type Kept<Kind, Body> = Artifact & { kind: Kind; status: Status; body: Body };
export type StoredMemory = Kept<"memory", MemoryBody>;
export type StoredSource = Kept<"source", SourceBody>;
export type StoredMessage = JournalEvent & { kind: "message"; status: "active"; body: Message };
export type Stored = StoredMemory | StoredSource | StoredMessage;

export type Stores = Pick<Reading, "artifacts" | "journal" | "reader">;

export const isMemory = (record: Stored | undefined): record is StoredMemory =>
  record?.kind === "memory";

export function fromArtifact(artifact: Artifact | undefined) {
  const isOurs = artifact?.kind === MemoryKind.kind || artifact?.kind === SourceKind.kind;
  return isOurs && artifact.body ? (artifact as StoredMemory | StoredSource) : undefined;
}

export function fromEvent(event: JournalEvent): StoredMessage | undefined {
  const body = messageIn(event);
  return body?.recallable ? { kind: "message", status: "active", body, ...event } : undefined;
}

/** Each record as it is now, in the order asked for. Unknown and erased ones are left out. */
export async function loadRecords(
  { artifacts, journal, reader }: Stores,
  ids: Iterable<string>,
): Promise<Map<string, Stored>> {
  const wanted = [...new Set(ids)];
  const found = new Map<string, Stored | undefined>(wanted.map((id) => [id, undefined]));
  const isEvent = (id: string) => id.startsWith("evt_");

  for (const event of (await journal.find(reader, FULL_GRANT, wanted.filter(isEvent))).values()) {
    found.set(event.id, fromEvent(event));
  }
  const others = wanted.filter((id) => !isEvent(id));
  for await (const some of batches(others, 500)) {
    for await (const artifact of artifacts.list(reader, FULL_GRANT, { ids: some, latest: true })) {
      found.set(artifact.id, fromArtifact(artifact));
    }
  }
  return new Map([...found].filter((entry): entry is [string, Stored] => entry[1] !== undefined));
}

export async function loadMemories(stores: Stores, ids: Iterable<string>) {
  return [...(await loadRecords(stores, ids)).values()].filter(isMemory);
}

/** One earlier version, unless it has been erased. */
export async function loadVersion<Kind extends StoredMemory | StoredSource>(
  { artifacts, reader }: Stores,
  record: Kind,
  version: string,
): Promise<Kind | undefined> {
  if (version === record.version) return record;
  return fromArtifact(await artifacts.get(reader, FULL_GRANT, record.id, version)) as
    | Kind
    | undefined;
}

/** Every version that has not been erased, oldest first. */
export async function loadHistory<Kind extends StoredMemory | StoredSource>(
  { artifacts, reader }: Stores,
  { id }: Kind,
): Promise<Kind[]> {
  const history: Kind[] = [];
  for await (const artifact of artifacts.list(reader, FULL_GRANT, { ids: [id] })) {
    if (artifact.body) history.push(artifact as Kind);
  }
  return history;
}
