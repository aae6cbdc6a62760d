import { REDACTED } from "@keelson/artifact-store";
import {
  FULL_GRANT,
  isPersonalProject,
  LOCAL_AGENT,
  OWNER,
  toBatches,
  toPersonalProject,
} from "@keelson/core-contracts";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { RunStarted } from "@keelson/runs";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { readAudience } from "../model/audience.js";
import { memoryKinds } from "../model/kinds.js";
import { MESSAGE_TYPES } from "../model/messages.js";
import { type StoredRecord, toStoredArtifact, toStoredMessage } from "../model/records.js";
import { WorkNoted } from "../work/note.js";
import { convertArtifact, loadVersions } from "./convert-artifacts.js";
import {
  convertEvent,
  deriveSharedId,
  isSynced,
  listWorkIds,
  toMessageBody,
  toWorkBody,
} from "./convert-events.js";
import type { SharedRecord, Tombstone } from "./shared-record.js";
import { buildRow, loadRows, type SyncRow } from "./tables.js";

/** Why a record stays on the laptop that has it. */
export const StayReason = z.enum(["others", "secret", "excluded"]);
export type StayReason = z.infer<typeof StayReason>;

/** This laptop's store, as a sync sees it. Everything is under the ids that laptops share. */
export interface StoreState {
  /** What travels, and what is secret now but has travelled before. */
  readonly records: Map<string, SharedRecord>;
  /** All that has been erased, whether it had travelled or not. */
  readonly erased: Map<string, Tombstone>;
  /** The rows as they are stored, and as they should be once `records` are in the folder. */
  readonly rows: ReadonlyMap<string, SyncRow>;
  readonly nextRows: Map<string, SyncRow>;
  /** The shared id of each message, by its id here. */
  readonly sharedIds: Map<string, string>;
  /** The project and the conversation, as a JSON pair, of each record of work that was made here. */
  readonly ownWork: Set<string>;
  readonly stayed: Partial<Record<StayReason, number>>;
}

export type ExclusionTest = (project: string) => boolean;

const isLocalActor = (actor: string) => actor === OWNER.entityId || actor === LOCAL_AGENT.entityId;

/** Whether it is a customer's, or another person's own. A conversation that a key held may be a customer's, even if it named none. */
export function isOthers(record: StoredRecord): boolean {
  if (record.body.endUser !== undefined) return true;
  if (isPersonalProject(record.project) && record.project !== toPersonalProject(OWNER.entityId))
    return true;
  if (record.kind === "message" && record.body.report) return true;
  if (readAudience(record) === undefined) return false;
  const writers =
    record.kind === "memory"
      ? record.body.witnesses
      : [record.kind === "source" ? record.provenance : record];
  return !writers.some(({ actor }) => isLocalActor(actor));
}

/** A record of work has its conversation's prompts, so it stays where those do. */
const isOthersRun = ({ type, actor }: JournalEvent) =>
  type === RunStarted.type && !isLocalActor(actor);

export async function readStore(from: ReadContext, isExcluded: ExclusionTest): Promise<StoreState> {
  const rows = await loadRows(from.reader);
  const state: StoreState = {
    rows,
    records: new Map(),
    erased: new Map(),
    nextRows: new Map(),
    sharedIds: new Map(),
    ownWork: new Set(),
    stayed: {},
  };
  const noteErased = (id: string) =>
    state.erased.set(id, { kind: "erased", id, reach: rows.get(id)?.reach ?? undefined });
  for (const { id, is_erased } of rows.values()) if (is_erased) noteErased(id);

  /** What has travelled goes on doing so, or a correction or an erasure of it would not arrive. */
  function admit(record: StoredRecord | JournalEvent, id: string): boolean {
    const hasTravelled = rows.has(id);
    const reason: StayReason | false = ("kind" in record ? isOthers(record) : isOthersRun(record))
      ? "others"
      : record.sensitivity === "secret"
        ? "secret"
        : !hasTravelled && isExcluded(record.project) && "excluded";
    if (reason) state.stayed[reason] = (state.stayed[reason] ?? 0) + 1;
    return !reason || (reason === "secret" && hasTravelled);
  }

  await readEvents(from, state, { admit, noteErased });
  await readArtifacts(from, state, { admit, noteErased });
  return state;
}

interface Sorter {
  admit(record: StoredRecord | JournalEvent, id: string): boolean;
  noteErased(id: string): unknown;
}

async function readEvents(from: ReadContext, state: StoreState, sorter: Sorter) {
  const { journal, reader } = from;
  // A message that two laptops each stored has a shared id from each.
  const rowIds = new Map<string, string[]>();
  for (const { id, local_id } of state.rows.values())
    if (!rowIds.get(local_id)?.push(id)) rowIds.set(local_id, [id]);
  // What retention has removed was not erased on anyone's word, and so stays on other laptops.
  const erased = new Set<string | null>();
  for await (const { causeId } of journal.replay(reader, ["journal.payload_erased"]))
    erased.add(causeId);
  const workIds = await listWorkIds(from);
  const starts = new Map<string, { run: string; conversation?: string }>();

  function convert(event: JournalEvent, id: string): SharedRecord | undefined {
    const labels = { id, reach: state.rows.get(id)?.reach ?? undefined };
    const message = toStoredMessage(event);
    if (message)
      return sorter.admit(message, id)
        ? convertEvent(event, { ...labels, kind: "message" }, toMessageBody(message))
        : undefined;

    const started = payloadOf(RunStarted, event);
    const start = started
      ? { run: id, conversation: started.conversation }
      : starts.get(event.stream);
    if (!start || !workIds.has(started ? event.stream : event.id) || !sorter.admit(event, id))
      return undefined;
    starts.set(event.stream, start);
    if (!isSynced(event)) state.ownWork.add(JSON.stringify([event.project, start.conversation]));
    return convertEvent(
      event,
      { ...labels, kind: "work" },
      toWorkBody(event, start, state.sharedIds),
    );
  }

  const types = [RunStarted, WorkNoted, ...Object.values(MESSAGE_TYPES)].map(({ type }) => type);
  for await (const event of journal.replay(reader, types)) {
    const own = deriveSharedId(event);
    // If its id is another event's by now, it has given way to that one.
    for (const id of rowIds.get(event.id) ?? (state.rows.has(own) ? [] : [own])) {
      const record = event.payload !== undefined && convert(event, id);
      if (record) {
        state.records.set(id, record);
        state.nextRows.set(id, state.rows.get(id) ?? buildRow(id, { local_id: event.id }));
      } else if (erased.has(event.id)) sorter.noteErased(id);
      else continue;
      state.sharedIds.set(event.id, id);
    }
  }
}

async function readArtifacts(from: ReadContext, state: StoreState, sorter: Sorter) {
  const admitted: string[] = [];
  for (const { kind } of memoryKinds)
    for await (const one of from.artifacts.list(from.reader, FULL_GRANT, { kind, latest: true })) {
      const record = toStoredArtifact(one);
      if (one.status === REDACTED) sorter.noteErased(one.id);
      else if (record && sorter.admit(record, one.id)) admitted.push(one.id);
    }

  for await (const some of toBatches(admitted, 200))
    for (const [id, versions] of await loadVersions(from, some)) {
      if (!versions.at(-1)?.body) continue;
      const row = state.rows.get(id);
      const { record, known } = convertArtifact(versions, row, state.sharedIds);
      state.records.set(id, record);
      state.nextRows.set(id, buildRow(id, { ...row, revisions: JSON.stringify(known) }));
    }
}
