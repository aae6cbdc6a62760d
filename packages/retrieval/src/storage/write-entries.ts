import type { Reader, Transaction } from "@keelson/database";
import { executeInSlices, insertRows, isListed } from "@keelson/database";
import { type RawBuilder, sql } from "kysely";
import { analyse } from "../analysis/analyse.js";
import type { EntryAnalyser } from "../analysis/analyse-entry.js";
import { listDistinctTerms } from "../analysis/term-string.js";
import type { Entry, TextLocator } from "../entry.js";
import { toTurnKey } from "../ranking/score-by-words.js";
import {
  createTokeniser,
  POSTINGS,
  type Posting,
  toFacetToken,
  toSpeakerToken,
} from "./postings.js";
import { addToTotals } from "./statistics.js";
import type { IndexTables } from "./tables.js";

export async function addEntries(
  analyser: EntryAnalyser,
  tx: Transaction,
  entries: readonly Entry[],
): Promise<void> {
  const prepared = entries
    .map(createRowBuilder(analyser))
    .filter(({ row, terms }) => terms !== "" || row.facets !== "");
  const inserted = await insertRows<{ seq: number }>(
    tx,
    "search_entries",
    prepared.map(({ row }) => row),
    "returning seq",
  );
  // Rows are numbered in the order given, but may be returned in any order.
  const seqs = inserted.map(({ seq }) => seq).sort((a, b) => a - b);
  const added = prepared.map(
    ({ row: { project, end_user, facets, term_count }, terms, postings }, at) => ({
      project,
      end_user,
      facets,
      term_count,
      terms,
      postings,
      seq: seqs[at] ?? 0,
    }),
  );

  await insertRows(
    tx,
    "search_terms",
    added.map(({ seq, terms }) => ({ seq, terms })),
  );
  await updatePostings(tx, added, POSTINGS[tx.dialect.fullText].add);
  await addToTotals(tx, added, 1);
}

/** Removes every entry of these records, and returns the ids that had any. Their vectors stay. */
export const removeEntries = (tx: Transaction, ids: readonly string[]) =>
  removeMatchingEntries(tx, "id", ids);

/** Removes up to `count` of a record's last entries, but never its first. Says whether more could go. */
export async function trimEntries(tx: Transaction, id: string, count: number): Promise<boolean> {
  const rows = await selectLast(tx, id, count + 2)
    .select("seq")
    .execute();
  const seqs = rows.slice(0, -1).map(({ seq }) => seq);
  await removeMatchingEntries(tx, "seq", seqs.slice(0, count));
  return seqs.length > count;
}

export const findLastEntry = (reader: Reader, id: string): Promise<TextLocator | undefined> =>
  selectLast(reader, id, 1)
    .select(["id", "version", "span_start as start", "span_end as end"])
    .executeTakeFirst();

const selectLast = (reader: Reader, id: string, count: number) =>
  reader
    .tables<IndexTables>()
    .selectFrom("search_entries")
    .where("id", "=", id)
    .orderBy("seq", "desc")
    .limit(count);

export async function readFacetState(reader: Reader, project: string, facet: string) {
  const found = POSTINGS[reader.dialect.fullText].withOneOfEach([[toFacetToken(project, facet)]]);
  const { rows } = await sql<{ count: number; last: number | null }>`
    select count(*) as count, max(posting) as last from (${found}) as found`.execute(
    reader.tables(),
  );
  return { count: rows[0]?.count ?? 0, last: rows[0]?.last ?? 0 };
}

async function removeMatchingEntries(
  tx: Transaction,
  column: "id" | "seq",
  values: readonly (string | number)[],
): Promise<string[]> {
  const tables = tx.tables<IndexTables>();
  const removed = await executeInSlices(values, (slice) =>
    tables
      .deleteFrom("search_entries")
      .where(isListed(tx, column, slice))
      .returning(["seq", "project", "end_user", "facets", "id", "term_count"]),
  );
  if (removed.length === 0) return [];
  const gone = await executeInSlices(removed, (slice) =>
    tables
      .deleteFrom("search_terms")
      .where(
        isListed(
          tx,
          "seq",
          slice.map(({ seq }) => seq),
        ),
      )
      .returningAll(),
  );
  const terms = new Map(gone.map((row) => [row.seq, row.terms]));

  await updatePostings(
    tx,
    removed.map((row) => ({ ...row, postings: listDistinctTerms(terms.get(row.seq) ?? "") })),
    POSTINGS[tx.dialect.fullText].remove,
  );
  await addToTotals(tx, removed, -1);
  return [...new Set(removed.map(({ id }) => id))].sort();
}

export async function clearEntries(tx: Transaction): Promise<void> {
  const tables = tx.tables<IndexTables>();
  // Otherwise a write that commits during the rebuild could be indexed twice, or not at all.
  await tx.dialect.excludeWriters("search_entries").execute(tables);
  for (const table of ["search_entries", "search_terms", "search_totals"] as const)
    await tables.deleteFrom(table).execute();
  await POSTINGS[tx.dialect.fullText].clear.execute(tables);
}

function createRowBuilder({ analyseText, tokeniseFacets }: EntryAnalyser) {
  return (entry: Entry) => {
    const { id, version, project, origin, sensitivity, time, turn } = entry;
    const { terms, postings, length, manner, digest } = analyseText(entry);
    const names = length > 0 ? analyse(turn?.speaker ?? "") : [];
    const facets = [
      ...tokeniseFacets(entry),
      ...names.map((name) => toSpeakerToken(project, name)),
    ];
    const [thread, position] = [turn?.thread ?? id, turn?.position ?? null];
    const row = {
      id,
      version,
      project,
      origin,
      sensitivity,
      time,
      thread,
      position,
      span_start: entry.start,
      span_end: entry.end,
      domain: entry.domain ?? null,
      end_user: entry.endUser ?? null,
      until: entry.until ?? null,
      term_count: length,
      manner,
      role: turn?.role ?? null,
      speaker: names.join(" ") || null,
      place: (length > 0 && toTurnKey({ thread, position })) || null,
      digest,
      embedded_by: length > 0 ? "" : null,
      facets: [...new Set(facets)].join(" "),
    };
    return { row, terms, postings };
  };
}

async function updatePostings(
  tx: Transaction,
  rows: readonly { seq: number; project: string; postings: string; facets: string }[],
  statement: (postings: Posting[]) => RawBuilder<unknown>,
): Promise<void> {
  const tokenisers = new Map(
    [...new Set(rows.map(({ project }) => project))].map((project) => [
      project,
      createTokeniser(project),
    ]),
  );
  const postings = rows.map(({ seq, project, postings: terms, facets }) => {
    const tokens = tokenisers.get(project)?.(terms) ?? "";
    return { seq, tokens: `${tokens} ${facets}`.trim() };
  });
  await executeInSlices(postings, (slice) => ({
    execute: async () => (await statement(slice).execute(tx.tables())).rows,
  }));
}
