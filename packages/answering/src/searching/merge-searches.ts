import { buildCursorSchema } from "@keelson/core-contracts";
import type { HistoryDeps } from "../deps.js";
import type { Paging } from "../indexing/select-entries.js";
import type { ReportedEvent } from "../reporting/reported-event.js";
import type { SearchCriteria } from "./criteria.js";
import { searchEvents } from "./search.js";

const Position = buildCursorSchema(2);

/** Runs several searches, and merges their events without duplicates, in one order and under one limit. */
export async function mergeSearches(
  deps: HistoryDeps,
  searches: readonly SearchCriteria[],
  { order, limit }: Paging,
) {
  const found = new Map<string, { report: ReportedEvent; position: number[] }>();
  let hasMore = false;
  for (const criteria of searches) {
    const page = await searchEvents(deps, criteria, { order, limit });
    for (const { report, cursor } of page.found)
      found.set(report.event.id, { report, position: Position.parse(cursor) });
    hasMore ||= page.cursor !== null;
  }
  const sign = order === "newest" ? -1 : 1;
  const sorted = [...found.values()].sort(
    ({ position: [time = 0, seq = 0] }, { position: [otherTime = 0, otherSeq = 0] }) =>
      sign * (time - otherTime || seq - otherSeq),
  );
  return {
    reports: sorted.slice(0, limit).map(({ report }) => report),
    hasMore: hasMore || sorted.length > limit,
  };
}
