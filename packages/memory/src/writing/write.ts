import type { Caller, Origin, SealedContent, Sensitivity } from "@keelson/core-contracts";
import { allows, coreFault, requireScope } from "@keelson/core-contracts";
import {
  type Appended,
  draft,
  type EventDraft,
  type SealedDraft,
  sealDraft,
} from "@keelson/event-store";
import type { Entry } from "@keelson/retrieval";
import type { MessagePayload } from "@keelson/runs";
import { cleanForStorage } from "@keelson/safety";
import type { ReadContext, WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { buildEntries, toMessageText } from "../indexing/entries.js";
import { addToIndex, refreshEntries } from "../indexing/reindex.js";
import { MemoryWritten, SourceWritten } from "../model/events.js";
import { type MemoryBody, MemoryKind, type SourceBody, SourceKind } from "../model/kinds.js";
import type { MemoryStatus } from "../model/lifecycle.js";
import { findMessageRole } from "../model/messages.js";
import { type StoredMemory, type StoredSource, toStoredMessage } from "../model/records.js";
import { listExistingFiles } from "../work/named-files.js";
import { appendCleaned } from "./append-cleaned.js";

/*
 * The one write path. Whatever comes through here is checked against the caller's scope and cleaned,
 * and commits together with its event and its index entries.
 */

export interface RecordLabels {
  readonly project: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
}

export interface RecordDraft<Body> extends RecordLabels {
  readonly id: string;
  readonly body: Body;
  /** When it was written, if that was on another laptop. */
  readonly writtenAt?: number;
}

/** Refuses new text that this caller may not store, or not from where it is working. */
export function requireStorable(
  caller: Caller,
  { project, sensitivity, domain }: Omit<RecordLabels, "origin"> & { domain?: string },
): void {
  requireScope(caller, project, sensitivity);
  if (domain !== undefined && !allows(caller.grant.domains, domain)) {
    throw coreFault("scope_denied", `domain ${domain} is closed to this key.`);
  }
  if (caller.workplace?.excluded) {
    const message = "Nothing is stored from this repository. See: keelson exclude --help";
    throw memoryFault("repository_excluded", message);
  }
}

export async function writeMemory(
  to: WriteContext,
  revision: RecordDraft<MemoryBody> & { status: MemoryStatus },
  latest?: StoredMemory,
): Promise<StoredMemory> {
  const { value: cleaned } = await cleanForStorage(revision.body);
  const isReworded = cleaned.text !== latest?.body.text;
  const files = isReworded
    ? listExistingFiles(to, revision.project, cleaned.text)
    : (cleaned.files ?? []);
  const body = { ...cleaned, files: files.length > 0 ? files : undefined };
  const labelled = labelRevision(to, { ...revision, body }, latest);
  const { artifact } = await to.artifacts.put(to.tx, MemoryKind, labelled);
  const memory = artifact as StoredMemory;
  await to.journal.append(to.tx, [draftMemoryWritten(to, memory)]);
  await refreshEntries(to, [memory.id]);
  return memory;
}

/** A memory that is ready to be stored as new and active. */
export interface PreparedMemory extends RecordDraft<MemoryBody> {
  readonly entries: readonly Entry[];
}

const FIRST_VERSION = "1.0.0";

/** Builds a new memory's index entries before a transaction opens. Its body must be clean already. */
export async function prepareMemory(
  from: ReadContext,
  fresh: RecordDraft<MemoryBody>,
): Promise<PreparedMemory> {
  const unstored = { kind: "memory", status: "active", version: FIRST_VERSION, ...fresh };
  return { entries: await buildEntries(from, unstored as StoredMemory), ...fresh };
}

/** Stores new memories with a few statements for all of them. */
export async function createMemories(
  to: WriteContext,
  prepared: readonly PreparedMemory[],
): Promise<StoredMemory[]> {
  const drafts = prepared.map((fresh) =>
    labelRevision(to, { status: "active" as const, version: FIRST_VERSION, ...fresh }),
  );
  const memories = (await to.artifacts.create(to.tx, MemoryKind, drafts)) as StoredMemory[];
  await to.journal.append(
    to.tx,
    memories.map((memory) => draftMemoryWritten(to, memory)),
  );
  await to.index.add(
    to.tx,
    prepared.flatMap(({ entries }) => entries),
  );
  return memories;
}

function draftMemoryWritten(to: WriteContext, memory: StoredMemory): EventDraft {
  const change = { action: memory.body.change.action, status: memory.status };
  return draft(MemoryWritten, change, buildEnvelope(to, memory));
}

/** Stores a source whose body is clean already, and leaves its index entries to the caller. */
export async function putSource(
  to: WriteContext,
  source: RecordDraft<SourceBody>,
  latest?: StoredSource,
): Promise<StoredSource> {
  const active = labelRevision(to, { ...source, status: "active" as const }, latest);
  const { artifact, outcome } = await to.artifacts.put(to.tx, SourceKind, active);
  const stored = artifact as StoredSource;
  if (outcome === "unchanged") return stored;
  if (latest) await to.artifacts.setStatus(to.tx, SourceKind, latest, "superseded");
  await to.journal.append(to.tx, [
    draft(SourceWritten, { status: "active" }, buildEnvelope(to, stored)),
  ]);
  return stored;
}

/** Changes a source's status, and leaves its index entries to the caller. */
export async function putSourceStatus(
  to: WriteContext,
  source: StoredSource,
  status: "active" | "stale" | "forgotten",
  reason?: string,
): Promise<StoredSource> {
  await to.artifacts.setStatus(to.tx, SourceKind, source, status);
  const { value } = await cleanForStorage({ status, reason });
  await to.journal.append(to.tx, [draft(SourceWritten, value, buildEnvelope(to, source))]);
  return { ...source, status };
}

export async function writeSourceStatus(...change: Parameters<typeof putSourceStatus>) {
  const { id } = await putSourceStatus(...change);
  await refreshEntries(change[0], [id]);
}

/**
 * Does what `writeEvents` can do before a transaction opens: checks the scope, removes credentials and
 * private text, and validates and seals each payload. Write the result with `areClean`.
 */
export async function prepareEvents({ caller }: ReadContext, drafts: readonly EventDraft[]) {
  const prepared: SealedDraft[] = [];
  for (const event of drafts) {
    requireStorable(caller, { sensitivity: "internal", ...event });
    prepared.push(sealDraft({ ...event, payload: (await cleanForStorage(event.payload)).value }));
  }
  return prepared;
}

/** What storing an event costs, where a short message is 1. */
export const weighEvent = ({ body }: Pick<SealedContent, "body">) =>
  1 + Math.floor(body.length / 1000);

/** Analyses the messages among these events before a transaction opens, and returns the index to write them with. */
export const analyseMessages = ({ index }: ReadContext, events: readonly EventDraft[]) =>
  index.analyseAhead(
    events.flatMap(({ type, payload }) => {
      const [role, message] = [findMessageRole(type.type), payload as MessagePayload];
      return role && message.recallable ? { turn: true, ...toMessageText(role, message) } : [];
    }),
  );

/**
 * Appends events within the caller's scope, and indexes the messages among them. Credentials and
 * private text are removed first, unless `areClean` says that the writer has already cleaned
 * everything but the ids.
 */
export async function writeEvents(
  to: WriteContext,
  drafts: readonly EventDraft[],
  { areClean = false } = {},
): Promise<Appended[]> {
  for (const { project, sensitivity = "internal" } of areClean ? drafts : [])
    requireStorable(to.caller, { project, sensitivity });
  const cleaned = areClean ? drafts : await prepareEvents(to, drafts);
  const results = await appendCleaned(to, cleaned);
  const fresh = results.filter(({ outcome }) => outcome === "appended");
  await addToIndex(
    to,
    fresh.map(({ event }) => toStoredMessage(event)),
  );
  return results;
}

/**
 * Builds the envelope of an event about this version of a record, in the record's stream and with
 * its labels.
 */
export function buildEnvelope({ caller }: WriteContext, record: StoredMemory | StoredSource) {
  const { id: stream, project, origin, sensitivity } = record;
  return { project, stream, actor: caller.entityId, origin, sensitivity, artifacts: [record] };
}

function labelRevision<Change extends RecordDraft<unknown>>(
  { caller }: WriteContext,
  change: Change,
  latest?: { version: string },
) {
  requireScope(caller, change.project, change.sensitivity);
  return { provenance: { actor: caller.entityId }, ifLatest: latest?.version ?? null, ...change };
}
