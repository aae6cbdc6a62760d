import { coreFault } from "@keelson/core-contracts";
import { compileOnce, type Database, type Reader, type Transaction } from "@keelson/database";
import { sql } from "kysely";
import { selectEvents } from "../storage/select-events.js";
import type { Tables } from "../storage/tables.js";

/*
 * Followers go by (commit_order, seq). An event's commit order is at least its transaction's id,
 * so once every transaction below some id has ended, no event can still appear below that id.
 */

const selectOrder = compileOnce((reader) =>
  reader
    .tables<Tables>()
    .selectFrom("event_epoch")
    .select(sql<number>`base + ${reader.dialect.transactionIds.current}`.as("order")),
);

export async function readCommitOrder(tx: Transaction): Promise<number> {
  const [epoch] = await selectOrder(tx);
  if (!epoch)
    throw coreFault("internal_error", "The journal has lost its epoch. Restore it from a backup.");
  return epoch.order;
}

/** An SQL condition for events that are safe to follow, because nothing can still commit before them. */
export const isSettled = ({ dialect }: Reader) =>
  sql<boolean>`commit_order < (select base from event_epoch) + ${dialect.transactionIds.oldestOpen}`;

/**
 * A database restored into another Postgres server meets lower transaction ids than it has stored.
 * New events would then sort before old ones and be skipped, so ids are counted from a new base.
 */
export async function alignEpoch(database: Database): Promise<void> {
  const latest = sql<number>`(select max(commit_order) from events)`;
  const isBehind = sql<boolean>`base + ${database.dialect.transactionIds.firstUnended} <= ${latest}`;

  const epoch = database.tables<Tables>().selectFrom("event_epoch").selectAll();
  if (!(await epoch.where(isBehind).executeTakeFirst())) return;
  await database.transaction(async (tx) => {
    await tx
      .tables<Tables>()
      .updateTable("event_epoch")
      .set({ base: latest })
      .where(isBehind)
      .execute();
  });
}

/** Where the last event stands in commit order. */
export const selectLastPosition = (reader: Reader) =>
  reader
    .tables<Tables>()
    .selectFrom("events")
    .select(["commit_order", "seq"])
    .orderBy("commit_order", "desc")
    .orderBy("seq", "desc")
    .limit(1);

const EVENTS_PER_STEP = 500;

/** The next settled events after a position, without their payloads. `isFull` says that more may follow. */
export async function readSettledAfter(
  reader: Reader,
  position: readonly number[],
  limit = EVENTS_PER_STEP,
) {
  const rows = await reader
    .tables<Tables>()
    .selectFrom("events")
    .select(["id", "type", "commit_order", "seq"])
    .where(sql<boolean>`(commit_order, seq) > (${sql.join(position)})`)
    .where(isSettled(reader))
    .orderBy("commit_order")
    .orderBy("seq")
    .limit(limit)
    .execute();
  return { rows, last: rows.at(-1), isFull: rows.length === limit };
}

/** Selects these events with their payloads, in commit order. */
export function selectInCommitOrder(reader: Reader, events: readonly { seq: number }[]) {
  const serials = events.map(({ seq }) => seq);
  return selectEvents(reader).where("seq", "in", serials).orderBy("commit_order").orderBy("seq");
}
