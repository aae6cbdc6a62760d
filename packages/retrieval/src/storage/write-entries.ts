import { sha256 } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { executeInSlices, insertRows, isListed } from "@keelson/database";
import { type RawBuilder, sql } from "kysely";
import { analyse } from "../analysis/analyse.js";
import { detectManner } from "../analysis/manner.js";
import { listDistinctTerms, type TermWriter } from "../analysis/term-string.js";
import type { Entry } from "../entry.js";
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

/**
 * Hashes an entry's text. This is the `digest` by which `vectors.lacking` names the text to embed.
 */
export const digestEntry = ({ text }: Pick<Entry, "text">) => sha256(text).slice(0, 16);

export async function addEntries(
  writeTerms: TermWriter,
  tx: Transaction,
  entries: readonly Entry[],
): Promise<void> {
  const prepared = entries
    .map(createRowBuilder(writeTerms))
    .filter(({ row, terms }) => terms !== "" || row.facets !== "");
  const inserted = await insertRows<{ seq: number }>(
    tx,
    "search_entries",
    prepared.map(({ row }) => row),
    "returning seq",
  );
  // Rows are numbered in the order given, but may be returned in any order.
  const seqs = inserted.map(({ seq }) => seq).sort((a, b) => a - b);
  const added = prepared.map(({ row: { project, facets, term_count }, terms, postings }, at) => ({
    project,
    facets,
    term_count,
    terms,
    postings,
    seq: seqs[at] ?? 0,
  }));

  await insertRows(
    tx,
    "search_terms",
    added.map(({ seq, terms }) => ({ seq, terms })),
  );
  await updatePostings(tx, added, POSTINGS[tx.dialect.fullText].add);
  await addToTotals(tx, added, 1);
}

/** Removes every entry of these records, and returns the ids that had any. Their vectors stay. */
export async function removeEntries(tx: Transaction, ids: readonly string[]): Promise<string[]> {
  const tables = tx.tables<IndexTables>();
  const removed = await executeInSlices(ids, (slice) =>
    tables
      .deleteFrom("search_entries")
      .where("id", "in", slice)
      .returning(["seq", "project", "facets", "id", "term_count"]),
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

export async function scrubPostings(tx: Transaction): Promise<void> {
  for (const statement of POSTINGS[tx.dialect.fullText].scrub) {
    await sql.raw(statement).execute(tx.tables());
  }
}

function createRowBuilder(writeTerms: TermWriter) {
  // Entries that come together have most of their facets in common.
  const made = new Map<string, string>();
  const tokenOf = (project: string, label: string, make: typeof toFacetToken) => {
    const key = `${make === toFacetToken} ${project}\n${label}`;
    const token = made.get(key) ?? make(project, label);
    made.set(key, token);
    return token;
  };

  return (entry: Entry) => {
    const { id, version, project, origin, sensitivity, time, turn } = entry;
    const { terms, postings, length } = writeTerms(entry.text, entry.context);
    const names = length > 0 ? analyse(turn?.speaker ?? "") : [];
    const facets = [
      ...(entry.facets ?? []).map((facet) => tokenOf(project, facet, toFacetToken)),
      ...names.map((name) => tokenOf(project, name, toSpeakerToken)),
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
      manner: turn ? detectManner(entry.text) : 0,
      role: turn?.role ?? null,
      speaker: names.join(" ") || null,
      place: (length > 0 && toTurnKey({ thread, position })) || null,
      digest: digestEntry(entry),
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
