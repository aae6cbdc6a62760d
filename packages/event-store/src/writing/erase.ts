import type { Transaction } from "@keelson/database";
import { type Erasure, inSlices, isAmong } from "@keelson/database/internal";
import { lockArchive, prune } from "../archive/segments.js";
import { draft } from "../event.js";
import type { WriteDeps } from "../ports.js";
import type { Tables } from "../storage/tables.js";
import { append } from "./append.js";
import { OWN_EVENTS, PayloadErased, recordAbout } from "./erasure-events.js";

/** Erases the payloads of these events, and of every event in these streams and projects. */
export async function erase(
  deps: WriteDeps,
  tx: Transaction,
  { ids, projects = [], reason, actor }: Erasure,
): Promise<string[]> {
  const tables = tx.tables<Tables>();
  await lockArchive(tx);
  // Without the lock, an event being appended now would commit after the others were erased.
  const heads = tables
    .selectFrom("event_streams")
    .select("stream")
    .orderBy("stream")
    .modifyEnd(tx.dialect.rowLocks.exclusive);
  const locked = [
    ...(await inSlices(ids, (slice) => heads.where("stream", "in", slice))),
    ...(await heads.where(isAmong("project", projects)).execute()),
  ];

  const erasable = tables
    .selectFrom("events")
    .select(["id", "project", "stream", "sensitivity"])
    // `verify` needs these to account for what is missing.
    .where(
      "type",
      "not in",
      OWN_EVENTS.map(({ type }) => type),
    )
    .orderBy("seq");
  const streams = locked.map(({ stream }) => stream);
  const named = [
    ...(await inSlices(ids, (slice) => erasable.where("id", "in", slice))),
    ...(await inSlices(streams, (slice) => erasable.where("stream", "in", slice))),
  ];
  const events = new Map(named.map((event) => [event.id, event]));
  const deleted = await inSlices([...events.keys()], (slice) =>
    tables
      .deleteFrom("event_payloads")
      .where("event_id", "in", slice)
      .returning(["event_id", "segment"]),
  );
  await prune(tx, deleted);
  const deletedIds = new Set(deleted.map((row) => row.event_id));
  const erased = [...events.values()].filter(({ id }) => deletedIds.has(id));

  const records = erased.map((row) => draft(PayloadErased, { reason }, recordAbout(row, actor)));
  await append(deps, tx, records);
  const erasedIds = erased.map(({ id }) => id);
  await deps.holds?.release(tx, erasedIds);
  return erasedIds;
}
