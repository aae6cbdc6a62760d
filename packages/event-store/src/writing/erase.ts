import { defineEvent, stableId } from "@keelson/core-contracts";
import { type Erasure, inSlices, type Transaction } from "@keelson/database";
import { z } from "zod";
import { draft } from "../event.js";
import type { WriteDeps } from "../ports.js";
import type { Tables } from "../storage/tables.js";
import { append } from "./append.js";

export const PayloadErased = defineEvent({
  type: "journal.payload_erased",
  summary: "The payload of the event that is this one's cause was erased on purpose.",
  producers: ["event-store"],
  consumers: ["event-store"],
  payload: z.strictObject({ reason: z.string() }),
});

/**
 * Erases the payloads of these events, and of every event in these streams. Each erasure is itself
 * chained, which is how `verify` tells it from tampering. It goes in a stream beside the erased one,
 * so that the version a writer expects there still holds.
 */
export async function erase(
  deps: WriteDeps,
  tx: Transaction,
  { ids, reason, actor }: Erasure,
): Promise<string[]> {
  const tables = tx.tables<Tables>();
  // Without the lock, an event being appended now would commit after the others were erased.
  await inSlices(ids, (slice) =>
    tables
      .selectFrom("event_streams")
      .select("stream")
      .where("stream", "in", slice)
      .orderBy("stream")
      .modifyEnd(tx.dialect.rowLocks.exclusive),
  );
  const named = await inSlices(ids, (slice) =>
    tables
      .selectFrom("events")
      .select(["id", "project", "stream", "sensitivity"])
      .where((eb) => eb("id", "in", slice).or("stream", "in", slice))
      .orderBy("seq"),
  );
  const events = new Map(named.map((event) => [event.id, event]));

  const deleted = await inSlices([...events.keys()], (slice) =>
    tables.deleteFrom("event_payloads").where("event_id", "in", slice).returning("event_id"),
  );
  const deletedIds = new Set(deleted.map((row) => row.event_id));
  const erased = [...events.values()].filter(({ id }) => deletedIds.has(id));

  const records = erased.map(({ id, project, stream, sensitivity }) =>
    draft(
      PayloadErased,
      { reason },
      {
        project,
        stream: stableId("ers", stream),
        actor,
        origin: "agent",
        sensitivity,
        causeId: id,
      },
    ),
  );
  await append(deps, tx, records);

  const erasedIds = erased.map(({ id }) => id);
  await deps.holds?.release(tx, erasedIds);
  return erasedIds;
}
