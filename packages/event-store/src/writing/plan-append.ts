import { isSealedBy } from "@keelson/core-contracts/internal";
import { linkHash } from "../chain/link-hash.js";
import type { JournalEvent } from "../event.js";
import { journalFault } from "../faults.js";
import { fromRow, toEvent } from "../storage/select-events.js";
import type { ChainRow } from "../storage/tables.js";
import type { Prepared } from "./prepare.js";
import type { Head } from "./stream-heads.js";

export interface Appended {
  /** A `duplicate` wrote nothing: `event` is the one that was stored before. */
  readonly outcome: "appended" | "duplicate";
  readonly event: JournalEvent;
}

export interface Stored extends ChainRow {
  readonly commit_order: number;
  readonly salt: string | null;
  readonly fingerprint: string | null;
  readonly body: string | null;
}

export interface JournalState {
  /** The locked head of each stream in the batch. */
  readonly heads: ReadonlyMap<string, Head>;
  /** The stored events that the batch repeats, or names as causes. */
  readonly stored: readonly Stored[];
  readonly commitOrder: number;
  readonly now: number;
  readonly firstStands?: boolean;
}

/** Decides a whole batch before anything is written, so that a refusal leaves nothing behind. */
export function planAppend(batch: readonly Prepared[], state: JournalState) {
  const known = new Map(state.stored.map((row) => [row.id, row]));
  const moved = new Map<string, Head>();
  const fresh: { draft: Prepared; row: ChainRow & { commit_order: number } }[] = [];

  const results = batch.map((draft): Appended => {
    const earlier = known.get(draft.id);
    if (earlier && state.firstStands) return { outcome: "duplicate", event: fromRow(earlier) };
    if (earlier) return repeatOf(earlier, draft);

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

    const row = link(draft, head, cause, state);
    const { version, hash, commit_order } = row;
    moved.set(draft.stream, { ...head, version, hash, commit_order });
    known.set(row.id, Object.assign({}, row, draft.sealed));
    fresh.push({ draft, row });
    return { outcome: "appended", event: toEvent(row, draft.payload) };
  });

  return { results, fresh, heads: [...moved.values()] };
}

function link(draft: Prepared, head: Head, cause: Stored | undefined, state: JournalState) {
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
    artifacts: artifactsColumn(draft),
    digest: draft.sealed.digest,
    previous_hash: head.hash,
    // An older transaction can append after a newer one has. It must still be followed after it.
    commit_order: Math.max(state.commitOrder, head.commit_order, cause?.commit_order ?? 0),
  };
  // Node 20 takes ten times as long to add a field after a spread, and an import does so for each row.
  return { hash: linkHash(row), ...row };
}

function artifactsColumn({ artifacts }: Prepared): string | null {
  return artifacts.length > 0 ? JSON.stringify(artifacts) : null;
}

/** Who retried, and as part of what, may differ. What is said, and its labels, may not. */
function repeatOf(earlier: Stored, draft: Prepared): Appended {
  const same = {
    type: earlier.type === draft.type.type && earlier.type_version === draft.type.version,
    stream: earlier.stream === draft.stream,
    time: draft.time === undefined || earlier.time === draft.time,
    origin: earlier.origin === draft.origin,
    sensitivity: earlier.sensitivity === draft.sensitivity,
    artifacts: earlier.artifacts === artifactsColumn(draft),
    // A payload that was erased or replaced cannot be compared, and must not come back.
    content: earlier.fingerprint === draft.sealed.fingerprint || !isAsWritten(earlier),
  };
  const [changed] = Object.entries(same).find(([, isSame]) => !isSame) ?? [];
  if (changed === undefined) return { outcome: "duplicate", event: fromRow(earlier) };
  throw conflictOver(draft, changed);
}

const isAsWritten = ({ digest, body, salt, fingerprint }: Stored) =>
  body !== null &&
  salt !== null &&
  fingerprint !== null &&
  isSealedBy(digest, { body, salt, fingerprint });

export function conflictOver({ id, identity = id }: Prepared, field: string) {
  const message = `${identity} is stored already, with different ${field}. Give the new one its own id.`;
  return journalFault("event_conflict", message, { cause: { eventId: id } });
}
