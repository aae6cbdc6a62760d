import { type Erasure, executeInSlices, isAmong, type Transaction } from "@keelson/database";
import { lockArchive, pruneSegments } from "../archive/segments.js";
import { draft } from "../event.js";
import type { WriteDeps } from "../ports.js";
import type { Tables } from "../storage/tables.js";
import { appendEvents } from "./append.js";
import { buildErasureEnvelope, OWN_TYPES, PayloadErased } from "./erasure-events.js";

/** Erases the payloads of these events, and of every event in these streams and projects. */
export async function erasePayloads(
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
    ...(await executeInSlices(ids, (slice) => heads.where("stream", "in", slice))),
    ...(await heads.where(isAmong("project", projects)).execute()),
  ];

  const erasable = tables
    .selectFrom("events")
    .select(["id", "project", "stream", "sensitivity"])
    // The journal's own records are never erased, because `verify` needs them to account for missing payloads.
    .where("type", "not in", OWN_TYPES)
    .orderBy("seq");
  const streams = locked.map(({ stream }) => stream);
  const named = [
    ...(await executeInSlices(ids, (slice) => erasable.where("id", "in", slice))),
    ...(await executeInSlices(streams, (slice) => erasable.where("stream", "in", slice))),
  ];
  const events = new Map(named.map((event) => [event.id, event]));
  const deleted = await executeInSlices([...events.keys()], (slice) =>
    tables
      .deleteFrom("event_payloads")
      .where("event_id", "in", slice)
      .returning(["event_id", "segment"]),
  );
  await pruneSegments(tx, deleted);
  const deletedIds = new Set(deleted.map((row) => row.event_id));
  const erased = [...events.values()].filter(({ id }) => deletedIds.has(id));

  const records = erased.map((row) =>
    draft(PayloadErased, { reason }, buildErasureEnvelope(row, actor)),
  );
  await appendEvents(deps, tx, records);
  const erasedIds = erased.map(({ id }) => id);
  await deps.holds?.release(tx, erasedIds);
  return erasedIds;
}
