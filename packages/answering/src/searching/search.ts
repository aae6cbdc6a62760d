import type { HistoryDeps } from "../deps.js";
import type { Paging } from "../indexing/select-entries.js";
import type { SearchCriteria } from "./criteria.js";
import { type EventMatch, walkMatches } from "./walk.js";

/** Bounds on the candidates that one call reads, where the index cannot tell which match. */
const MAX_CANDIDATES = 10_000;
const MAX_MS = 2000;
/** A page ends early rather than outgrow this. */
const MAX_CHARACTERS = 8_000_000;

export interface EventSearchPage {
  readonly found: EventMatch[];
  readonly cursor: string | null;
  /** The search reached a bound before the page was full. */
  readonly partial: boolean;
}

export async function searchEvents(
  deps: HistoryDeps,
  criteria: SearchCriteria,
  paging: Paging,
): Promise<EventSearchPage> {
  const found: EventMatch[] = [];
  const deadline = performance.now() + MAX_MS;
  let [candidates, size] = [0, 0];
  for await (const { items, cursor, read } of walkMatches(deps, criteria, {
    ...paging,
    limit: Math.min(paging.limit, 200),
  })) {
    for (const one of items) {
      size += JSON.stringify(one.report.data)?.length ?? 0;
      if (found.push(one) < paging.limit && size < MAX_CHARACTERS) continue;
      const isLast = one === items.at(-1) && cursor === null;
      return {
        found,
        cursor: isLast ? null : one.cursor,
        partial: !isLast && found.length < paging.limit,
      };
    }
    candidates += read;
    if (cursor !== null && (candidates >= MAX_CANDIDATES || performance.now() > deadline))
      return { found, cursor, partial: true };
  }
  return { found, cursor: null, partial: false };
}
