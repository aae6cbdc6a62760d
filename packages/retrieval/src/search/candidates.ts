import type { Reader } from "@keelson/database";
import { isListed } from "@keelson/database";
import { sql } from "kysely";
import type { PlannedTerm, QueryPlan } from "../query/plan-query.js";
import type { EntryCandidate, LoadedCandidate } from "../ranking/candidate.js";
import { isOutranked } from "../ranking/rank-roughly.js";
import { createTokeniser, toSpeakerToken } from "../storage/postings.js";
import { type SearchView, selectAdmitted } from "./filter.js";
import { matchTerms } from "./match-terms.js";
import type { PostingSource } from "./posting-source.js";

const CANDIDATE_COLUMNS = [
  "seq",
  "time",
  "term_count",
  "manner",
  "role",
  "speaker",
  "position",
] as const;
type ValuesOf<Columns> = {
  [At in keyof Columns]: EntryCandidate[Columns[At] & keyof EntryCandidate];
};
type PackedCandidate = ValuesOf<typeof CANDIDATE_COLUMNS>;

/**
 * How many entries are scored from their postings alone, before the best have their terms loaded.
 */
const WEIGHED = 400;
const MAX_COMMON = 3;
/** Up to this many times as long as the rare terms' postings, a list is quicker to read whole than to intersect with them. */
const READ_WHOLE = 1.5;

const selectCandidates = (
  { reader, scope, filter }: SearchView,
  from: Parameters<typeof selectAdmitted>[3],
) => selectAdmitted(reader, scope, filter, from).select(CANDIDATE_COLUMNS);

/** Reads the rows, in any order, as one JSON text. For hundreds of small rows, that takes half as long as a driver does to build them. */
async function readPacked(
  reader: Reader,
  query: ReturnType<typeof selectCandidates>,
): Promise<EntryCandidate[]> {
  const row = reader.dialect.toJsonArray(sql.raw(CANDIDATE_COLUMNS.join()));
  const { rows } = await sql<{
    packed: string | null;
  }>`select string_agg(${row}, ',') as packed from ${query} as found`.execute(reader.tables());
  const unpacked: PackedCandidate[] = JSON.parse(`[${rows[0]?.packed ?? ""}]`);
  return unpacked.map(([seq, time, term_count, manner, role, speaker, position]) => {
    return { seq, time, term_count, manner, role, speaker, position };
  });
}

/** Reads `ordered` in growing pages, so that even a filter that admits few entries finds them. */
export async function readFirstAdmitted<Row>(
  ordered: Iterable<number>,
  wanted: number,
  read: (page: number[]) => Promise<Row[]>,
) {
  let rows: Row[] = [];
  let page: number[] = [];
  let size = wanted;
  for (const seq of ordered) {
    if (page.push(seq) < size) continue;
    rows = rows.concat(await read(page));
    if (rows.length >= wanted / 2) return rows;
    page = [];
    size *= 4;
  }
  return page.length > 0 ? rows.concat(await read(page)) : rows;
}

/**
 * Finds the entries that have the query's weightiest terms, each with the summed weight of the
 * terms that it has. It may leave out what would not be among the best `room` by a rough ranking.
 */
export async function findByPostings(
  view: SearchView,
  source: PostingSource,
  plan: QueryPlan,
  { postingBudget, limit, room }: Record<"postingBudget" | "limit" | "room", number>,
) {
  const { reader, filter } = view;
  const toToken = createTokeniser(filter.project);
  const toTokens = ({ forms }: PlannedTerm) => forms.map(toToken);
  let total = 0;
  const rare = plan.terms.filter(({ entries }) => {
    total += entries;
    return total <= postingBudget;
  });
  const common = plan.terms.slice(rare.length);

  // A common term counts only for entries that also have a rare term.
  const read = rare.length > 0 ? [...rare, ...common.slice(0, MAX_COMMON)] : [];
  const longest = READ_WHOLE * rare.reduce((sum, { entries }) => sum + entries, 0);
  const [short, long] = [
    read.filter(({ entries }) => entries <= longest),
    read.filter(({ entries }) => entries > longest),
  ];
  const postings = new Map([
    ...(await source.readPostings(short.flatMap(toTokens))),
    ...(await source.readPostings(long.flatMap(toTokens), rare.flatMap(toTokens))),
  ]);
  const { ordered, getWeight, getPossibleTerms } = matchTerms(
    read,
    read.map((term) =>
      ([] as number[]).concat(...toTokens(term).map((token) => postings.get(token) ?? [])),
    ),
    rare.length,
  );
  const found = await readFirstAdmitted(ordered, WEIGHED, (page) =>
    readPacked(reader, selectCandidates(view, "rows").where(isListed(reader, "seq", page))),
  );
  const candidates = new Map(
    found.map((entry) => [entry.seq, { entry, weight: getWeight(entry.seq) }]),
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
    if (isOutranked(plan, weight, [...candidates.values()], room)) continue;
    const tokens = terms.map(toTokens);
    for (const entry of await readPacked(
      reader,
      selectNewest(view, tokens, Math.max(limit, 200)),
    )) {
      if (!candidates.has(entry.seq)) candidates.set(entry.seq, { entry, weight });
    }
  }
  return { candidates: [...candidates.values()], common, getPossibleTerms };
}

const selectNewest = (view: SearchView, tokens: string[][], limit: number) =>
  selectCandidates(view, tokens).orderBy(sql.ref("posting"), "desc").limit(limit);

export const findNewest = (
  view: SearchView,
  tokens: string[][],
  limit: number,
): Promise<EntryCandidate[]> => selectNewest(view, tokens, limit).execute();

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
    .select(["thread", "id", "version", "span_start as start", "span_end as end"])
    .select(
      sql<string>`(select terms from search_terms t where t.seq = search_entries.seq)`.as("terms"),
    )
    .where(isListed(view.reader, column, values))
    .orderBy("seq")
    .execute();
}
