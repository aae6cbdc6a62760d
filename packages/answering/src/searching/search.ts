import type { HistoryDeps } from "../deps.js";
import type { Paging } from "../indexing/select-entries.js";
import type { Criteria } from "./criteria.js";
import { type Found, walk } from "./walk.js";

/** Bounds on the candidates that one call reads, where the index cannot tell which match. */
const MAX_CANDIDATES = 10_000;
const MAX_MS = 2000;
/** A page ends early rather than outgrow this. */
const MAX_CHARACTERS = 8_000_000;

export interface Searched {
  readonly found: Found[];
  readonly cursor: string | null;
  /** It stopped at a bound, with the page not full. */
  readonly partial: boolean;
}

export async function search(
  deps: HistoryDeps,
  criteria: Criteria,
  paging: Paging,
): Promise<Searched> {
  const found: Found[] = [];
  const deadline = performance.now() + MAX_MS;
  let [candidates, size] = [0, 0];
  for await (const { items, cursor, read } of walk(deps, criteria, {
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
