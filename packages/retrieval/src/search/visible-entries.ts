import { listSensitivities, Sensitivity } from "@keelson/core-contracts";
import { isAmong, isListed } from "@keelson/database";
import { type RawBuilder, sql } from "kysely";
import { POSTINGS, toFacetToken } from "../storage/postings.js";
import { type IndexTotals, parseNumbers, readPostings, readTotals } from "../storage/statistics.js";
import { buildAdmissionCondition, type SearchView } from "./filter.js";

/** The entries of a project that a caller may read, whatever else its filter leaves out. */
export interface VisibleEntries {
  readonly totals: IndexTotals;
  has(seq: number): boolean;
}

/** Maps the `seq` of entries to their numbers of terms. */
type EntrySizes = Map<number, number>;

/** While a project has no more restricted entries than this, those are read in place of all the others. */
const FEW_RESTRICTED = 1000;

/** Undefined if nothing in the project is kept from the caller. */
export async function readVisibleEntries(given: SearchView): Promise<VisibleEntries | undefined> {
  const { project, endUser, hidden } = given.filter;
  const view = { ...given, filter: { project, endUser, hidden } };
  if (mayReadEverything(view)) return undefined;

  const restricted = await listRestricted(view);
  if (restricted.length === 0) return undefined;
  if (restricted.length > FEW_RESTRICTED) {
    const readable = await readReadable(view);
    return { totals: sumSizes(readable), has: (seq) => readable.has(seq) };
  }

  const isAdmitted = buildAdmissionCondition(view.scope, view.filter, "rows");
  const kept = await readSizes(view, [
    sql`${isListed(view.reader, "seq", restricted)} and (${isAdmitted}) is not true`,
  ]);
  if (kept.size === 0) return undefined;
  const [all, less] = [await readTotals(view.reader, project), sumSizes(kept)];
  return {
    totals: { entries: all.entries - less.entries, terms: all.terms - less.terms },
    has: (seq) => !kept.has(seq),
  };
}

/** A caller who is no customer, and has no limit by domain or ceiling, may ask for an end user's entries too. */
const mayReadEverything = ({ scope, filter }: SearchView) =>
  filter.endUser === undefined &&
  filter.hidden === undefined &&
  (scope.domains ?? "all") === "all" &&
  listSensitivities(scope.sensitivity).length === Sensitivity.options.length;

/** Lists entries with a label that may keep them from the caller, and stops once they are more than a few. */
async function listRestricted({ reader, scope, filter }: SearchView): Promise<number[]> {
  const { project, hidden } = filter;
  const readable = listSensitivities(scope.sensitivity);
  const above = Sensitivity.options.filter((level) => !readable.includes(level));
  // Each condition is a range of `search_entries_by_reader`.
  const ranges = [
    sql`end_user >= ''`,
    sql`end_user is null and ${isAmong("sensitivity", above)}`,
    ...((scope.domains ?? "all") === "all"
      ? []
      : [sql`end_user is null and ${isAmong("sensitivity", readable)} and domain >= ''`]),
  ];
  const selects = [
    ...ranges.map(
      (range) => sql`select seq from search_entries where project = ${project} and ${range}`,
    ),
    ...(hidden
      ? [POSTINGS[reader.dialect.fullText].withOneOfEach([[toFacetToken(project, hidden.facet)]])]
      : []),
  ];
  const { rows } = await sql<{ seqs: string | null }>`select ${joinNumbers("seq")} as seqs
    from (${sql.join(selects, sql` union all `)} limit ${FEW_RESTRICTED + 1}) as restricted`.execute(
    reader.tables(),
  );
  return parseNumbers(rows[0]?.seqs ?? null);
}

/** Reads ranges of `search_entries_by_reader`, and no row of the table. That index has no facets, so those come from postings. */
async function readReadable(view: SearchView): Promise<EntrySizes> {
  const { project, endUser, hidden } = view.filter;
  const isAdmitted = buildAdmissionCondition(
    view.scope,
    { project, everyEndUser: true },
    "project",
  );
  const readable = await readSizes(view, [
    sql`${isAdmitted} and end_user is null`,
    ...(endUser === undefined ? [] : [sql`${isAdmitted} and end_user = ${endUser}`]),
  ]);
  if (!hidden) return readable;

  const token = toFacetToken(project, hidden.facet);
  const exceptions = hidden.except.map((facet) => toFacetToken(project, facet));
  const postings = await readPostings(view.reader, [token, ...exceptions]);
  const excepted = new Set(exceptions.flatMap((one) => postings.get(one) ?? []));
  for (const seq of postings.get(token) ?? []) if (!excepted.has(seq)) readable.delete(seq);
  return readable;
}

const joinNumbers = (column: string) => sql`string_agg(cast(${sql.ref(column)} as text), ',')`;

async function readSizes({ reader }: SearchView, conditions: readonly RawBuilder<unknown>[]) {
  const sizes: EntrySizes = new Map();
  const selects = conditions.map(
    (condition) => sql`select ${joinNumbers("seq")} as seqs, ${joinNumbers("term_count")} as counts
      from search_entries where ${condition}`,
  );
  const { rows } = await sql<
    Record<"seqs" | "counts", string | null>
  >`${sql.join(selects, sql` union all `)}`.execute(reader.tables());
  for (const row of rows) {
    const counts = parseNumbers(row.counts);
    parseNumbers(row.seqs).forEach((seq, at) => {
      sizes.set(seq, counts[at] ?? 0);
    });
  }
  return sizes;
}

/** As in a project's totals, an entry with no words is not counted. */
function sumSizes(sizes: EntrySizes): IndexTotals {
  const totals = { entries: 0, terms: 0 };
  for (const size of sizes.values()) {
    totals.entries += Math.sign(size);
    totals.terms += size;
  }
  return totals;
}
