import { listSensitivities, Sensitivity } from "@keelson/core-contracts";
import { isAmong, isListed } from "@keelson/database";
import { sql } from "kysely";
import { POSTINGS, toFacetToken } from "../storage/postings.js";
import {
  type IndexTotals,
  parseNumbers,
  readPostings,
  readTotals,
  sumTotals,
} from "../storage/statistics.js";
import {
  createEntrySet,
  joinNumbers,
  readEntrySet,
  readOwnEntries,
  readSharedEntries,
} from "./entry-sets.js";
import { buildAdmissionCondition, type SearchView } from "./filter.js";

/** The entries of a project that a caller may read, whatever else its filter leaves out. */
export interface VisibleEntries {
  readonly totals: IndexTotals;
  has(seq: number): boolean;
}

/** While a project has no more restricted entries than this, those are read in place of all the others. */
const FEW_RESTRICTED = 1000;

/** Undefined if nothing in the project is kept from the caller. */
export async function readVisibleEntries(given: SearchView): Promise<VisibleEntries | undefined> {
  const { project, endUser, hidden } = given.filter;
  const view = { ...given, filter: { project, endUser, hidden } };
  if (mayReadEverything(view)) return undefined;

  const restricted = await listRestricted(view);
  if (restricted.length === 0) return undefined;
  if (restricted.length > FEW_RESTRICTED) return readReadable(view);

  const isAdmitted = buildAdmissionCondition(view.scope, view.filter, "rows");
  const kept = await readEntrySet(
    view.reader,
    sql`${isListed(view.reader, "seq", restricted)} and (${isAdmitted}) is not true`,
  );
  if (kept.sizes.size === 0) return undefined;
  return {
    totals: subtractTotals(await readTotals(view.reader, project), kept.totals),
    has: (seq) => !kept.sizes.has(seq),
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

/** The shared entries and the customer's own, less those that a facet hides. */
async function readReadable(view: SearchView): Promise<VisibleEntries> {
  const { reader, scope, filter } = view;
  const shared = await readSharedEntries(reader, scope, filter.project);
  const own = await readOwnEntries(reader, scope, filter.project, filter.endUser);
  const hidden = createEntrySet(
    (await listHiddenByFacet(view)).flatMap((seq) => {
      const size = shared.sizes.get(seq) ?? own.sizes.get(seq);
      return size === undefined ? [] : [[seq, size]];
    }),
  );
  return {
    totals: subtractTotals(sumTotals([shared.totals, own.totals]), hidden.totals),
    has: (seq) => (shared.sizes.has(seq) || own.sizes.has(seq)) && !hidden.sizes.has(seq),
  };
}

async function listHiddenByFacet({ reader, filter: { project, hidden } }: SearchView) {
  if (!hidden) return [];
  const token = toFacetToken(project, hidden.facet);
  const exceptions = hidden.except.map((facet) => toFacetToken(project, facet));
  const postings = await readPostings(reader, [token, ...exceptions]);
  const excepted = new Set(exceptions.flatMap((one) => postings.get(one) ?? []));
  return (postings.get(token) ?? []).filter((seq) => !excepted.has(seq));
}

const subtractTotals = (all: IndexTotals, less: IndexTotals): IndexTotals => ({
  entries: all.entries - less.entries,
  terms: all.terms - less.terms,
});
