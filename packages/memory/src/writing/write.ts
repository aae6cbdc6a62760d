import type { Caller, Origin, Sensitivity } from "@keelson/core-contracts";
import { allows, coreFault, requireScope } from "@keelson/core-contracts/internal";
import { type Appended, draft, type EventDraft } from "@keelson/event-store";
import { clean } from "@keelson/safety";
import type { Writing } from "../deps.js";
import { memoryFault } from "../faults.js";
import { addToIndex, refresh } from "../indexing/reindex.js";
import { MemoryWritten, SourceWritten } from "../model/events.js";
import { type MemoryBody, MemoryKind, type SourceBody, SourceKind } from "../model/kinds.js";
import type { Status } from "../model/lifecycle.js";
import { fromEvent, type StoredMemory, type StoredSource } from "../model/records.js";

/*
 * The one write path. Whatever comes through here is checked against the caller's scope and cleaned,
 * and commits together with its event and its index entries.
 */

export interface Labels {
  readonly project: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
}

export interface Draft<Body> extends Labels {
  readonly id: string;
  readonly body: Body;
}

/** Refuses new text that this caller may not store, or not from where it is working. */
export function requireStorable(
  caller: Caller,
  { project, sensitivity, domain }: Omit<Labels, "origin"> & { domain?: string },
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
  to: Writing,
  revision: Draft<MemoryBody> & { status: Status },
  latest?: StoredMemory,
): Promise<StoredMemory> {
  const { artifact } = await to.artifacts.put(
    to.tx,
    MemoryKind,
    await checked(to, revision, latest),
  );
  const memory = artifact as StoredMemory;
  const change = { action: memory.body.change.action, status: memory.status };
  await announce(to, draft(MemoryWritten, change, envelopeFor(to, memory)));
  return memory;
}

export async function writeSource(
  to: Writing,
  source: Draft<SourceBody>,
  latest?: StoredSource,
): Promise<void> {
  const active = { ...(await checked(to, source, latest)), status: "active" } as const;
  const { artifact, outcome } = await to.artifacts.put(to.tx, SourceKind, active);
  if (outcome === "unchanged") return;
  if (latest) await to.artifacts.setStatus(to.tx, SourceKind, latest, "superseded");
  await announce(
    to,
    draft(SourceWritten, { status: "active" }, envelopeFor(to, artifact as StoredSource)),
  );
}

export async function writeSourceStatus(
  to: Writing,
  source: StoredSource,
  status: "active" | "stale" | "forgotten",
  reason?: string,
): Promise<void> {
  await to.artifacts.setStatus(to.tx, SourceKind, source, status);
  const { value } = await clean({ status, reason });
  await announce(to, draft(SourceWritten, value, envelopeFor(to, source)));
}

/** `areClean` is for a writer that has itself cleaned all but the ids in them. */
export async function writeEvents(
  to: Writing,
  drafts: readonly EventDraft[],
  { areClean = false } = {},
): Promise<Appended[]> {
  const cleaned: EventDraft[] = [];
  for (const event of drafts) {
    requireStorable(to.caller, { sensitivity: "internal", ...event });
    cleaned.push(areClean ? event : { ...event, payload: (await clean(event.payload)).value });
  }
  const results = await to.journal.append(to.tx, cleaned);
  const fresh = results.filter(({ outcome }) => outcome === "appended");
  await addToIndex(
    to,
    fresh.map(({ event }) => fromEvent(event)),
  );
  return results;
}

/** An event in a record's own stream, under its labels, that names this version of it. */
export function envelopeFor({ caller }: Writing, record: StoredMemory | StoredSource) {
  const { id: stream, project, origin, sensitivity } = record;
  return { project, stream, actor: caller.entityId, origin, sensitivity, artifacts: [record] };
}

async function checked<Change extends Draft<unknown>>(
  { caller }: Writing,
  change: Change,
  latest: { version: string } | undefined,
) {
  requireScope(caller, change.project, change.sensitivity);
  const { value: body } = await clean<Change["body"]>(change.body);
  const provenance = { actor: caller.entityId };
  return { ...change, body, provenance, ifLatest: latest?.version ?? null };
}

async function announce(to: Writing, event: EventDraft): Promise<void> {
  await to.journal.append(to.tx, [event]);
  await refresh(to, [event.stream]);
}
