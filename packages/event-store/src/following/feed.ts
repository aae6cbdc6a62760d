import type { Scope } from "@keelson/core-contracts";
import { cursorOf, parse, toCursor } from "@keelson/core-contracts/internal";
import type { Reader } from "@keelson/database";
import { inScope } from "@keelson/database/internal";
import { sql } from "kysely";
import { thawed } from "../archive/segments.js";
import type { Placed } from "../reading/query.js";
import { fromRow, selectEvents } from "../storage/select-events.js";
import type { Tables } from "../storage/tables.js";
import { isSettled } from "./commit-order.js";

const PASSED = 500;

/** What has been committed after a cursor, in the order that followers get. With none, it starts from now. */
export async function feed(
  reader: Reader,
  scope: Scope,
  { project, after }: { project: string; after?: string },
): Promise<{ items: Placed[]; cursor: string; hasMore: boolean }> {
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
  const isLater = sql<boolean>`(commit_order, seq) > (${sql.join(parse(cursorOf(2), after, "after"))})`;
  const passed = await settled
    .where(isLater)
    .orderBy("commit_order")
    .orderBy("seq")
    .limit(PASSED)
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
    .where(inScope("events", scope, { isNarrow: true }))
    .orderBy("commit_order")
    .orderBy("seq")
    .execute();
  return {
    items: (await thawed(reader, rows)).map((row) => ({
      event: fromRow(row),
      cursor: toCursor(row.commit_order, row.seq),
    })),
    cursor: toCursor(last.commit_order, last.seq),
    hasMore: passed.length === PASSED,
  };
}
