import type { Caller, Origin, Sensitivity } from "@keelson/core-contracts";
import { allows, coreFault, requireScope } from "@keelson/core-contracts";
import { type Appended, draft, type EventDraft } from "@keelson/event-store";
import { cleanForStorage } from "@keelson/safety";
import type { WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { addToIndex, refreshEntries } from "../indexing/reindex.js";
import { MemoryWritten, SourceWritten } from "../model/events.js";
import { type MemoryBody, MemoryKind, type SourceBody, SourceKind } from "../model/kinds.js";
import type { MemoryStatus } from "../model/lifecycle.js";
import { type StoredMemory, type StoredSource, toStoredMessage } from "../model/records.js";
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
  const { artifact } = await to.artifacts.put(
    to.tx,
    MemoryKind,
    await prepareRevision(to, revision, latest),
  );
  const memory = artifact as StoredMemory;
  const change = { action: memory.body.change.action, status: memory.status };
  await journalAndIndex(to, draft(MemoryWritten, change, buildEnvelope(to, memory)));
  return memory;
}

export async function writeSource(
  to: WriteContext,
  source: RecordDraft<SourceBody>,
  latest?: StoredSource,
): Promise<void> {
  const active = { ...(await prepareRevision(to, source, latest)), status: "active" } as const;
  const { artifact, outcome } = await to.artifacts.put(to.tx, SourceKind, active);
  if (outcome === "unchanged") return;
  if (latest) await to.artifacts.setStatus(to.tx, SourceKind, latest, "superseded");
  await journalAndIndex(
    to,
    draft(SourceWritten, { status: "active" }, buildEnvelope(to, artifact as StoredSource)),
  );
}

export async function writeSourceStatus(
  to: WriteContext,
  source: StoredSource,
  status: "active" | "stale" | "forgotten",
  reason?: string,
): Promise<void> {
  await to.artifacts.setStatus(to.tx, SourceKind, source, status);
  const { value } = await cleanForStorage({ status, reason });
  await journalAndIndex(to, draft(SourceWritten, value, buildEnvelope(to, source)));
}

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
  const cleaned: EventDraft[] = [];
  for (const event of drafts) {
    requireStorable(to.caller, { sensitivity: "internal", ...event });
    cleaned.push(
      areClean ? event : { ...event, payload: (await cleanForStorage(event.payload)).value },
    );
  }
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

async function prepareRevision<Change extends RecordDraft<unknown>>(
  { caller }: WriteContext,
  change: Change,
  latest: { version: string } | undefined,
) {
  requireScope(caller, change.project, change.sensitivity);
  const { value: body } = await cleanForStorage<Change["body"]>(change.body);
  const provenance = { actor: caller.entityId };
  return { ...change, body, provenance, ifLatest: latest?.version ?? null };
}

async function journalAndIndex(to: WriteContext, event: EventDraft): Promise<void> {
  await to.journal.append(to.tx, [event]);
  await refreshEntries(to, [event.stream]);
}
