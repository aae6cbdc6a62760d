import { buildCursorSchema, parse, type Scope, toCursor } from "@keelson/core-contracts";
import { matchesScope, type Reader } from "@keelson/database";
import { sql } from "kysely";
import { loadArchivedPayloads } from "../archive/segments.js";
import type { EventWithCursor } from "../reading/query.js";
import { parseEventRow } from "../storage/select-events.js";
import {
  isSettled,
  readSettledAfter,
  selectInCommitOrder,
  selectLastPosition,
} from "./commit-order.js";

/**
 * Reads a project's events that were committed after a cursor, in the order that followers see
 * them. Without a cursor it returns no events, and a cursor for the present.
 */
export async function readFeed(
  reader: Reader,
  scope: Scope,
  { project, after }: { project: string; after?: string },
): Promise<{ items: EventWithCursor[]; cursor: string; hasMore: boolean }> {
  if (after === undefined) {
    const last = await selectLastPosition(reader).where(isSettled(reader)).executeTakeFirst();
    return { items: [], cursor: toCursor(last?.commit_order ?? 0, last?.seq ?? 0), hasMore: false };
  }

  // The cursor moves past other projects' events too, so that no poll reads them twice.
  const position = parse(buildCursorSchema(2), after, "after");
  const { rows: passed, last, isFull } = await readSettledAfter(reader, position);
  if (!last) return { items: [], cursor: after, hasMore: false };
  const rows = await selectInCommitOrder(reader, passed)
    .where(sql<boolean>`project || '' = ${project}`)
    .where(matchesScope("events", scope, { isNarrow: true }))
    .execute();
  return {
    items: (await loadArchivedPayloads(reader, rows)).map((row) => ({
      event: parseEventRow(row),
      cursor: toCursor(row.commit_order, row.seq),
    })),
    cursor: toCursor(last.commit_order, last.seq),
    hasMore: isFull,
  };
}
