import { Id, parse, pause } from "@keelson/core-contracts";
import { type Database, type Reader, type Transaction, writeInSteps } from "@keelson/database";
import { loadArchivedPayloads } from "../archive/segments.js";
import type { JournalEvent } from "../event.js";
import { parseEventRow } from "../storage/select-events.js";
import type { Tables } from "../storage/tables.js";
import { readSettledAfter, selectInCommitOrder, selectLastPosition } from "./commit-order.js";

/**
 * Sees every event once, each stream in order and each cause before its effects. What `handle`
 * writes commits together with the follower's position, so work outside the database belongs in a
 * job that it enqueues. If it throws, the same events are offered again.
 */
export interface Follower {
  readonly name: string;
  /** Every type, if left out. */
  readonly types?: readonly string[];
  handle(tx: Transaction, events: readonly JournalEvent[]): Promise<void>;
}

/** A follower whose state comes from the journal alone, so that it can be rebuilt. */
export interface Projection extends Follower {
  /**
   * Starts at 1. Raise it when `handle` changes, and the projection is rebuilt. A process that has
   * a lower version than the stored one handles no events.
   */
  readonly version: number;
  reset(tx: Transaction): Promise<void>;
}

/** A follower passes over most events unread, so its steps are larger than other jobs'. */
const EVENTS_PER_ITEM = 8;

/**
 * Hands the follower everything committed before this call, and returns how many events that was.
 * On Postgres it waits for older open transactions, unless `signal` aborts.
 */
export async function catchUp(
  database: Database,
  follower: Follower | Projection,
  signal?: AbortSignal,
): Promise<number> {
  parse(Id, follower.name, "A follower's name");
  const goal = await selectLastPosition(database).executeTakeFirst();

  let handled = 0;
  while (!signal?.aborted) {
    const position = await selectPosition(database, follower).executeTakeFirst();
    const version = position?.version ?? getVersion(follower);
    if (version > getVersion(follower)) break;
    if (version === getVersion(follower) && hasReached(position, goal)) break;

    let passed = 0;
    await writeInSteps(
      database,
      async (tx, size) => {
        const step = await advance(tx, follower, size * EVENTS_PER_ITEM);
        handled += step.handled;
        passed += step.passed;
        return !signal?.aborted && step.last !== undefined && !hasReached(step.last, goal);
      },
      { maxSize: 64 },
    );
    if (passed === 0) await pause(20, signal);
  }
  return handled;
}

export async function rebuild(database: Database, projection: Projection, signal?: AbortSignal) {
  await database.transaction(async (tx) => {
    await tx.lock(`follower ${projection.name}`);
    await restart(tx, projection);
  });
  return catchUp(database, projection, signal);
}

async function advance(tx: Transaction, follower: Follower | Projection, limit: number) {
  // Several processes may run one follower. They take turns, each starting where the last stopped.
  await tx.lock(`follower ${follower.name}`);
  const position = await selectPosition(tx, follower).executeTakeFirst();
  if (position && position.version !== getVersion(follower)) {
    if ("reset" in follower && position.version < follower.version) await restart(tx, follower);
    return { passed: 0, handled: 0 };
  }

  // Payloads are read only for the types that are wanted.
  const after = [position?.commit_order ?? 0, position?.seq ?? 0];
  const { rows, last } = await readSettledAfter(tx, after, limit);
  if (!last) return { passed: 0, handled: 0 };

  const wanted = rows.filter(({ type }) => follower.types?.includes(type) ?? true);
  if (wanted.length > 0) {
    const found = await loadArchivedPayloads(tx, await selectInCommitOrder(tx, wanted).execute());
    await follower.handle(tx, found.map(parseEventRow));
  }
  await savePosition(tx, follower, last.id);
  return { passed: rows.length, handled: wanted.length, last };
}

async function restart(tx: Transaction, projection: Projection) {
  await projection.reset(tx);
  await savePosition(tx, projection, null);
}

const getVersion = (follower: Follower | Projection) =>
  "reset" in follower ? follower.version : 0;

/** A position is stored as an event's id, because a serial number does not survive a move to another database. */
const selectPosition = (reader: Reader, { name }: Follower) =>
  reader
    .tables<Tables>()
    .selectFrom("event_followers")
    .leftJoin("events", "id", "event_id")
    .select(["event_followers.version", "commit_order", "seq"])
    .where("name", "=", name);

async function savePosition(tx: Transaction, follower: Follower, eventId: string | null) {
  const position = { version: getVersion(follower), event_id: eventId };
  await tx
    .tables<Tables>()
    .insertInto("event_followers")
    .values({ name: follower.name, ...position })
    .onConflict((conflict) => conflict.column("name").doUpdateSet(position))
    .execute();
}

function hasReached(
  position: { commit_order: number | null; seq: number | null } | undefined,
  goal: { commit_order: number; seq: number } | undefined,
): boolean {
  if (!goal) return true;
  return (
    ((position?.commit_order ?? 0) - goal.commit_order || (position?.seq ?? 0) - goal.seq) >= 0
  );
}
