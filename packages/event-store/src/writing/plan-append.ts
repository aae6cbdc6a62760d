import { matchesDigest } from "@keelson/core-contracts";
import { hashChainRow } from "../chain/hash-chain-row.js";
import type { JournalEvent } from "../event.js";
import { journalFault } from "../faults.js";
import { type PayloadColumns, readContent } from "../storage/payload-columns.js";
import { parseEventRow, toEvent } from "../storage/select-events.js";
import type { ChainRow } from "../storage/tables.js";
import type { PreparedEvent } from "./prepare-event.js";
import type { StreamHead } from "./stream-heads.js";

/** The result of appending one draft. */
export interface Appended {
  /** A `duplicate` wrote nothing: `event` is the one that was stored before. */
  readonly outcome: "appended" | "duplicate";
  readonly event: JournalEvent;
}

export interface StoredEventRow extends ChainRow, PayloadColumns {
  readonly commit_order: number;
}

export interface JournalState {
  /** The locked head of each stream in the batch. */
  readonly heads: ReadonlyMap<string, StreamHead>;
  /** The stored events that the batch repeats, or names as causes. */
  readonly stored: readonly StoredEventRow[];
  readonly commitOrder: number;
  readonly now: number;
  readonly firstStands?: boolean;
}

/** An event that the batch adds, as opposed to one that it repeats. */
export interface FreshEvent {
  readonly draft: PreparedEvent;
  readonly row: ChainRow & { commit_order: number };
}

/** Decides a whole batch before anything is written, so that a refusal leaves nothing behind. */
export function planAppend(batch: readonly PreparedEvent[], state: JournalState) {
  const known = new Map(state.stored.map((row) => [row.id, row]));
  const moved = new Map<string, StreamHead>();
  const fresh: FreshEvent[] = [];

  const results = batch.map((draft): Appended => {
    const earlier = known.get(draft.id);
    if (earlier && state.firstStands)
      return { outcome: "duplicate", event: parseEventRow(earlier) };
    if (earlier) return checkDuplicate(earlier, draft);

    const head = moved.get(draft.stream) ?? state.heads.get(draft.stream);
    if (head?.project !== draft.project) {
      const message = `Stream ${draft.stream} belongs to another project. Use a new stream.`;
      throw journalFault("stream_in_other_project", message);
    }
    const cause = draft.causeId === undefined ? undefined : known.get(draft.causeId);
    if (draft.causeId !== undefined && cause?.project !== draft.project) {
      const message = `causeId ${draft.causeId} is no event of this project. Append the cause first.`;
      throw journalFault("cause_not_found", message);
    }

    const row = buildChainRow(draft, head, cause, state);
    const { version, hash, commit_order } = row;
    moved.set(draft.stream, { ...head, version, hash, commit_order });
    known.set(row.id, Object.assign({}, row, draft.sealed));
    fresh.push({ draft, row });
    return { outcome: "appended", event: toEvent(row, draft.payload) };
  });

  return { results, fresh, heads: [...moved.values()] };
}

function buildChainRow(
  draft: PreparedEvent,
  head: StreamHead,
  cause: StoredEventRow | undefined,
  state: JournalState,
) {
  const row = {
    id: draft.id,
    project: draft.project,
    stream: draft.stream,
    version: head.version + 1,
    type: draft.type.type,
    type_version: draft.type.version,
    time: draft.time ?? state.now,
    recorded_at: state.now,
    actor: draft.actor,
    origin: draft.origin,
    sensitivity: draft.sensitivity,
    correlation_id: draft.correlationId ?? cause?.correlation_id ?? draft.id,
    cause_id: draft.causeId ?? null,
    artifacts: serializeArtifacts(draft),
    digest: draft.sealed.digest,
    previous_hash: head.hash,
    // An older transaction can append after a newer one. Followers must still see its event after the
    // stream's head and the cause.
    commit_order: Math.max(state.commitOrder, head.commit_order, cause?.commit_order ?? 0),
  };
  // Node 20 takes ten times as long to add a field after a spread, and an import does so for each row.
  return { hash: hashChainRow(row), ...row };
}

function serializeArtifacts({ artifacts }: PreparedEvent): string | null {
  return artifacts.length > 0 ? JSON.stringify(artifacts) : null;
}

/**
 * Accepts a draft as a repeat of a stored event, or throws a conflict. The actor, cause and
 * correlation id may differ, but the content and its labels may not.
 */
function checkDuplicate(earlier: StoredEventRow, draft: PreparedEvent): Appended {
  const content = readContent(earlier);
  const same = {
    type: earlier.type === draft.type.type && earlier.type_version === draft.type.version,
    stream: earlier.stream === draft.stream,
    time: draft.time === undefined || earlier.time === draft.time,
    origin: earlier.origin === draft.origin,
    sensitivity: earlier.sensitivity === draft.sensitivity,
    artifacts: earlier.artifacts === serializeArtifacts(draft),
    // A payload that was erased or replaced cannot be compared, and must not come back.
    content:
      !content ||
      content.fingerprint === draft.sealed.fingerprint ||
      !matchesDigest(earlier.digest, content),
  };
  const [changed] = Object.entries(same).find(([, isSame]) => !isSame) ?? [];
  if (changed === undefined) return { outcome: "duplicate", event: parseEventRow(earlier) };
  throw buildConflictFault(draft, changed);
}

export function buildConflictFault({ id, identity = id }: PreparedEvent, field: string) {
  const message = `${identity} is stored already, with different ${field}. Give the new one its own id.`;
  return journalFault("event_conflict", message, { cause: { eventId: id } });
}
