import { inSlices, type Transaction } from "@keelson/database";
import { type RawBuilder, sql } from "kysely";
import { analyse } from "../analysis/analyse.js";
import { packCounts, termsOf } from "../analysis/term-counts.js";
import type { Entry } from "../entry.js";
import { facetToken, POSTINGS, type Posting, tokeniserFor } from "./postings.js";
import type { Tables } from "./tables.js";

export async function add(tx: Transaction, entries: readonly Entry[]): Promise<void> {
  const rows = entries.map(toRow).filter((row) => row.term_count > 0 || row.facets !== "");
  const added = await inSlices(rows, (slice) =>
    tx
      .tables<Tables>()
      .insertInto("search_entries")
      .values(slice)
      .returning(["seq", "project", "terms", "facets"]),
  );
  await updatePostings(tx, added, POSTINGS[tx.dialect.fullText].add);
}

/** Removes every entry of these records, and returns the ids that had any. */
export async function remove(tx: Transaction, ids: readonly string[]): Promise<string[]> {
  const removed = await inSlices(ids, (slice) =>
    tx
      .tables<Tables>()
      .deleteFrom("search_entries")
      .where("id", "in", slice)
      .returning(["seq", "project", "terms", "facets", "id"]),
  );
  await updatePostings(tx, removed, POSTINGS[tx.dialect.fullText].remove);
  return [...new Set(removed.map(({ id }) => id))].sort();
}

export async function clear(tx: Transaction): Promise<void> {
  const tables = tx.tables<Tables>();
  // Otherwise a write that commits during the rebuild could be indexed twice, or not at all.
  await tx.dialect.excludeWriters("search_entries").execute(tables);
  await tables.deleteFrom("search_entries").execute();
  await POSTINGS[tx.dialect.fullText].clear.execute(tables);
}

export async function scrub(tx: Transaction): Promise<void> {
  for (const statement of POSTINGS[tx.dialect.fullText].scrub) {
    await sql.raw(statement).execute(tx.tables());
  }
}

function toRow({ id, version, start, end, project, origin, sensitivity, time, ...entry }: Entry) {
  const terms = analyse(entry.text);
  return {
    ...{ id, version, project, origin, sensitivity, time },
    span_start: start,
    span_end: end,
    domain: entry.domain ?? null,
    end_user: entry.endUser ?? null,
    until: entry.until ?? null,
    facets: [...new Set(entry.facets)].map((facet) => facetToken(project, facet)).join(" "),
    term_count: terms.length,
    terms: packCounts(terms),
  };
}

async function updatePostings(
  tx: Transaction,
  rows: readonly { seq: number; project: string; terms: string; facets: string }[],
  statement: (postings: Posting[]) => RawBuilder<unknown>,
): Promise<void> {
  const postings = rows.map(({ seq, project, terms, facets }) => {
    return { seq, tokens: [...termsOf(terms).map(tokeniserFor(project)), facets].join(" ").trim() };
  });
  await inSlices(postings, (slice) => ({
    execute: async () => (await statement(slice).execute(tx.tables())).rows,
  }));
}
