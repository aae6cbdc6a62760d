import type { Reader } from "@keelson/database";
import { isListed } from "@keelson/database";
import { sql } from "kysely";
import type { QueryPlan } from "../query/plan-query.js";
import type { EntryCandidate, LoadedCandidate } from "../ranking/candidate.js";
import { createTokeniser, POSTINGS, toSpeakerToken } from "../storage/postings.js";
import { type EntryFilter, type IndexScope, selectAdmitted, toFacetTokens } from "./filter.js";

/** One search's view of the index. Whatever it reads has passed the scope and the filter. */
export interface SearchView {
  readonly reader: Reader;
  readonly scope: IndexScope;
  readonly filter: EntryFilter;
}

const CANDIDATE_COLUMNS = [
  "seq",
  "time",
  "term_count",
  "manner",
  "role",
  "speaker",
  "thread",
  "position",
] as const;
/**
 * How many entries are scored from their postings alone, before the best have their terms loaded.
 */
const WEIGHED = 400;
const MAX_COMMON = 3;

const selectCandidates = (
  { reader, scope, filter }: SearchView,
  from: Parameters<typeof selectAdmitted>[3],
) => selectAdmitted(reader, scope, filter, from).select(CANDIDATE_COLUMNS);

/** Reads `ordered` in growing pages, so that even a filter that admits few entries finds them. */
export async function readFirstAdmitted<Row>(
  ordered: readonly number[] | Float64Array,
  wanted: number,
  read: (page: number[]) => Promise<Row[]>,
) {
  let rows: Row[] = [];
  for (
    let at = 0, size = wanted;
    at < ordered.length && rows.length < wanted / 2;
    at += size, size *= 4
  ) {
    rows = rows.concat(await read([...ordered.slice(at, at + size)]));
  }
  return rows;
}

/**
 * Finds the entries that have the query's weightiest terms, each with the summed weight of the
 * terms that it has.
 */
export async function findByPostings(
  view: SearchView,
  plan: QueryPlan,
  budget: number,
  limit: number,
) {
  const { reader, filter } = view;
  const tokenOf = ({ term }: QueryPlan["terms"][number]) => createTokeniser(filter.project)(term);
  let total = 0;
  const rare = plan.terms.filter(({ postings }) => {
    total += postings;
    return total <= budget;
  });
  const common = plan.terms.slice(rare.length);

  // A common term's postings are read only for entries that also have a rare term.
  const read = rare.length > 0 ? [...rare, ...common.slice(0, MAX_COMMON)] : [];
  const conditions = read.map((term) => [
    [tokenOf(term)],
    ...(rare.includes(term) ? [] : [rare.map(tokenOf)]),
    ...toFacetTokens(filter),
  ]);
  const weights = new Map<number, number>();
  for (const [at, condition] of conditions.entries()) {
    const { rows } = await POSTINGS[reader.dialect.fullText]
      .list(condition)
      .execute(reader.tables());
    const weight = read[at]?.weight ?? 0;
    for (const seq of JSON.parse(`[${rows[0]?.seqs ?? ""}]`) as number[])
      weights.set(seq, (weights.get(seq) ?? 0) + weight);
  }
  const found = await readFirstAdmitted(sortByWeight(weights), WEIGHED, (page) =>
    selectCandidates(view, "rows")
      .where(isListed(reader, "seq", page))
      .execute(),
  );
  const candidates = new Map(
    found.map((entry) => [entry.seq, { entry, weight: weights.get(entry.seq) ?? 0 }]),
  );

  // Add the newest entries that have several of the common terms, and then entries that have fewer.
  const keyTerms = common.filter(({ isKeyTerm: isTelling }) => isTelling).slice(0, MAX_COMMON);
  const sets = [
    ...(keyTerms.length > 2 ? [keyTerms] : []),
    ...(keyTerms.length > 1 ? [keyTerms.slice(0, 2)] : []),
  ];
  for (const terms of [...sets, ...common.slice(0, MAX_COMMON * 2).map((term) => [term])]) {
    if (terms.length === 1 && candidates.size >= limit) break;
    const weight = terms.reduce((sum, term) => sum + term.weight, 0);
    for (const entry of await findNewest(
      view,
      terms.map((term) => [tokenOf(term)]),
      Math.max(limit, 200),
    )) {
      if (!candidates.has(entry.seq)) candidates.set(entry.seq, { entry, weight });
    }
  }
  return { candidates: [...candidates.values()], common };
}

/** Entries with the same terms have the same weight, so there are few weights to sort. */
function sortByWeight(weights: ReadonlyMap<number, number>): number[] {
  const groups = new Map<number, number[]>();
  for (const [seq, weight] of weights)
    if (!groups.get(weight)?.push(seq)) groups.set(weight, [seq]);
  const ordered: number[] = [];
  for (const [, seqs] of [...groups].sort(([a], [b]) => b - a)) {
    for (const seq of seqs.sort((a, b) => b - a)) ordered.push(seq);
  }
  return ordered;
}

export const findNewest = (
  view: SearchView,
  tokens: string[][],
  limit: number,
): Promise<EntryCandidate[]> =>
  selectCandidates(view, tokens).orderBy(sql.ref("posting"), "desc").limit(limit).execute();

/**
 * Finds the entries of the periods that the query names and, if it has no key terms, of the
 * speakers that it names.
 */
export async function findByPeriodOrSpeaker(
  view: SearchView,
  plan: QueryPlan,
  limit: number,
): Promise<EntryCandidate[]> {
  const found: EntryCandidate[][] = [];
  for (const { from, to } of plan.periods.slice(0, 3)) {
    const within = selectCandidates(view, "project")
      .where("time", ">=", from)
      .where("time", "<", to)
      .where("term_count", ">", 0);
    found.push(await within.orderBy("time", "desc").orderBy("seq", "desc").limit(limit).execute());
  }
  if (plan.speakers.length > 0 && plan.keyWords.length === 0) {
    found.push(
      await findNewest(
        view,
        [plan.speakers.map((term) => toSpeakerToken(view.filter.project, term))],
        limit,
      ),
    );
  }
  return found.flat();
}

/** Loads the entries that have these values in a column, with their term strings. */
export function loadCandidates(
  view: SearchView,
  column: "seq" | "place",
  values: readonly (number | string)[],
): Promise<LoadedCandidate[]> {
  if (values.length === 0) return Promise.resolve([]);
  return selectCandidates(view, "rows")
    .select(["id", "version", "span_start as start", "span_end as end"])
    .select(
      sql<string>`(select terms from search_terms t where t.seq = search_entries.seq)`.as("terms"),
    )
    .where(isListed(view.reader, column, values))
    .orderBy("seq")
    .execute();
}
