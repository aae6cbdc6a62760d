import type { Scope } from "@keelson/core-contracts";
import { buildCursorSchema, parse, toCursor } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { matchesScope } from "@keelson/database";
import { sql } from "kysely";
import { loadArchivedPayloads } from "../archive/segments.js";
import type { EventWithCursor } from "../reading/query.js";
import { parseEventRow, selectEvents } from "../storage/select-events.js";
import type { Tables } from "../storage/tables.js";
import { isSettled } from "./commit-order.js";

const EVENTS_PER_POLL = 500;

/**
 * Reads a project's events that were committed after a cursor, in the order that followers see
 * them. Without a cursor it returns no events, and a cursor for the present.
 */
export async function readFeed(
  reader: Reader,
  scope: Scope,
  { project, after }: { project: string; after?: string },
): Promise<{ items: EventWithCursor[]; cursor: string; hasMore: boolean }> {
  const settled = reader
    .tables<Tables>()
    .selectFrom("events")
    .select(["commit_order", "seq"])
    .where(isSettled(reader));
  if (after === undefined) {
    const last = await settled
      .orderBy("commit_order", "desc")
      .orderBy("seq", "desc")
      .limit(1)
      .executeTakeFirst();
    return { items: [], cursor: toCursor(last?.commit_order ?? 0, last?.seq ?? 0), hasMore: false };
  }

  // The cursor moves past other projects' events too, so that no poll reads them twice.
  const isLater = sql<boolean>`(commit_order, seq) > (${sql.join(parse(buildCursorSchema(2), after, "after"))})`;
  const passed = await settled
    .where(isLater)
    .orderBy("commit_order")
    .orderBy("seq")
    .limit(EVENTS_PER_POLL)
    .execute();
  const last = passed.at(-1);
  if (!last) return { items: [], cursor: after, hasMore: false };
  const rows = await selectEvents(reader)
    .where(
      "seq",
      "in",
      passed.map(({ seq }) => seq),
    )
    .where(sql<boolean>`project || '' = ${project}`)
    .where(matchesScope("events", scope, { isNarrow: true }))
    .orderBy("commit_order")
    .orderBy("seq")
    .execute();
  return {
    items: (await loadArchivedPayloads(reader, rows)).map((row) => ({
      event: parseEventRow(row),
      cursor: toCursor(row.commit_order, row.seq),
    })),
    cursor: toCursor(last.commit_order, last.seq),
    hasMore: passed.length === EVENTS_PER_POLL,
  };
}
