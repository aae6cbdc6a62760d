import type { Reader, Transaction } from "@keelson/database";

import { POSTINGS, type TokenCondition } from "./postings.js";
import type { IndexTables } from "./tables.js";

/** How many entries with words a project has, and how many terms they have in all. */
export interface IndexTotals {
  readonly entries: number;
  readonly terms: number;
}

export const sumTotals = (rows: readonly IndexTotals[]): IndexTotals => ({
  entries: rows.reduce((sum, { entries }) => sum + entries, 0),
  terms: rows.reduce((sum, { terms }) => sum + terms, 0),
});

export async function readTotals(reader: Reader, project: string): Promise<IndexTotals> {
  const totals = reader
    .tables<IndexTables>()
    .selectFrom("search_totals")
    .select(["entries", "terms"]);
  return sumTotals(await totals.where("project", "=", project).execute());
}

/** Changes whenever an entry that has no end user is added to a project or removed from it. */
export async function readSharedRevision(reader: Reader, project: string): Promise<string> {
  const rows = await reader
    .tables<IndexTables>()
    .selectFrom("search_totals")
    .select("seq")
    .where("project", "=", project)
    .where("shared", "=", 1)
    .orderBy("seq")
    .execute();
  return rows.map(({ seq }) => seq).join();
}

type CountedEntry = Pick<IndexTables["search_entries"], "project" | "end_user" | "term_count">;

export async function addToTotals(tx: Transaction, rows: readonly CountedEntry[], sign: 1 | -1) {
  for (const project of new Set(rows.map((row) => row.project))) {
    for (const shared of [1, 0]) {
      const changes = rows
        .filter((row) => row.project === project && Number(row.end_user === null) === shared)
        .map(({ term_count }) => ({
          entries: term_count > 0 ? sign : 0,
          terms: sign * term_count,
        }));
      if (changes.length > 0) await foldTotals(tx, { project, shared, ...sumTotals(changes) });
    }
  }
}

/**
 * A project's total is the sum of its rows. A writer merges the rows that no other writer has
 * locked, so writers never wait for a shared counter.
 */
async function foldTotals(tx: Transaction, added: Omit<IndexTables["search_totals"], "seq">) {
  const tables = tx.tables<IndexTables>();
  const free = tables
    .selectFrom("search_totals")
    .select("seq")
    .where("project", "=", added.project)
    .where("shared", "=", added.shared)
    .modifyEnd(tx.dialect.rowLocks.exclusiveOrSkip);
  const folded = await tables
    .deleteFrom("search_totals")
    .where("seq", "in", free)
    .returning(["entries", "terms"])
    .execute();
  await tables
    .insertInto("search_totals")
    .values({ ...added, ...sumTotals([...folded, added]) })
    .execute();
}

/** Counts the entries that have each token. A token that no entry has is left out. */
export async function readFrequencies(
  reader: Reader,
  tokens: readonly string[],
): Promise<Map<string, number>> {
  if (tokens.length === 0) return new Map();
  const { rows } = await POSTINGS[reader.dialect.fullText]
    .frequencies(tokens)
    .execute(reader.tables());
  return new Map(
    rows.filter(({ entries }) => entries > 0).map(({ token, entries }) => [token, entries]),
  );
}

/** Parses numbers that a query has joined by commas. */
export const parseNumbers = (joined: string | null): number[] => JSON.parse(`[${joined ?? ""}]`);

/**
 * Lists the `seq` of the entries that have each token and meet the condition. A
 * token that no such entry has is left out.
 */
export async function readPostings(
  reader: Reader,
  tokens: readonly string[],
  among: TokenCondition = [],
): Promise<Map<string, number[]>> {
  if (tokens.length === 0) return new Map();
  const { rows } = await POSTINGS[reader.dialect.fullText]
    .list(tokens, among)
    .execute(reader.tables());
  return new Map(
    rows.filter(({ seqs }) => seqs).map(({ token, seqs }) => [token, parseNumbers(seqs)]),
  );
}
