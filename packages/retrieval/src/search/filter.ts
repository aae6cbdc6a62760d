import type { Grant, Scope } from "@keelson/core-contracts";
import { allows, listSensitivities } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { isAmong } from "@keelson/database";
import { type RawBuilder, sql } from "kysely";
import { POSTINGS, toFacetToken } from "../storage/postings.js";
import type { IndexTables } from "../storage/tables.js";

/** The projects, sensitivity and domains that a caller may search. A `Grant` is one. */
export type IndexScope = Scope & Partial<Pick<Grant, "domains">>;

/** Narrows a search or a listing. The filter is applied inside the SQL query, before any limit. */
export interface EntryFilter {
  readonly project: string;
  /** Adds this end user's entries to the shared ones. */
  readonly endUser?: string;
  readonly everyEndUser?: boolean;
  /** An entry must have one facet from each list. */
  readonly facets?: readonly (readonly string[])[];
  /** An entry must have none of these facets. */
  readonly without?: readonly string[];
  /** An entry with this facet is hidden from the caller, unless it has one of the exceptions too. */
  readonly hidden?: { readonly facet: string; readonly except: readonly string[] };
  /** Only what began at this time or later. */
  readonly since?: number;
  /** Only what had begun by this time. */
  readonly begunBy?: number;
  /** Only what had not ended by this time. */
  readonly openAt?: number;
  /** Only what had ended by this time. */
  readonly endedBy?: number;
  /** Only what ends at this time or later. */
  readonly endedSince?: number;
}

/** One search's view of the index. Whatever it reads has passed the scope and the filter. */
export interface SearchView {
  readonly reader: Reader;
  readonly scope: IndexScope;
  readonly filter: EntryFilter;
}

/**
 * Where an SQL query starts: from the postings of entries that have one token from each list, from
 * rows that the caller selects, or from the project's entries in order of time.
 */
type QueryStart = readonly (readonly string[])[] | "rows" | "project";

export const toFacetTokens = ({ project, facets = [] }: EntryFilter) =>
  facets.map((some) => some.map((facet) => toFacetToken(project, facet)));

/**
 * Builds the condition that a row of `search_entries` meets if it passes the scope and the filter.
 */
export function buildAdmissionCondition(
  scope: IndexScope,
  filter: EntryFilter,
  start: QueryStart,
): RawBuilder<boolean> {
  const { project, endUser, without = [], since, begunBy, openAt, endedBy, endedSince } = filter;
  const { domains = "all" } = scope;
  const { hidden } = filter;
  const toToken = (facet: string) => toFacetToken(project, facet);
  const hasOneOf = (tokens: readonly string[]) =>
    sql`(${sql.join([sql`1 = 0`, ...tokens.map((token) => sql`facets like ${`%${token}%`}`)], sql` or `)})`;

  const conditions = [
    isAmong("sensitivity", listSensitivities(scope.sensitivity)),
    !allows(scope.projects, project) && sql`1 = 0`,
    // An expression keeps the planner from starting with the whole project.
    start === "project"
      ? sql`search_entries.project = ${project}`
      : sql`search_entries.project || '' = ${project}`,
    ...(typeof start === "string" ? toFacetTokens(filter).map(hasOneOf) : []),
    without.length > 0 && sql`not ${hasOneOf(without.map(toToken))}`,
    hidden !== undefined &&
      sql`(not ${hasOneOf([toToken(hidden.facet)])} or ${hasOneOf(hidden.except.map(toToken))})`,
    domains !== "all" && sql`(domain is null or ${isAmong("domain", domains)})`,
    !filter.everyEndUser && sql`(end_user is null or end_user = ${endUser ?? null})`,
    since !== undefined && sql`time >= ${since}`,
    begunBy !== undefined && sql`time <= ${begunBy}`,
    openAt !== undefined && sql`(until is null or until > ${openAt})`,
    endedBy !== undefined && sql`until <= ${endedBy}`,
    endedSince !== undefined && sql`until >= ${endedSince}`,
  ];
  return sql`${sql.join(
    conditions.filter((condition) => condition !== false),
    sql` and `,
  )}`;
}

export function selectAdmitted(
  reader: Reader,
  scope: IndexScope,
  filter: EntryFilter,
  start: QueryStart,
) {
  const entries = reader
    .tables<IndexTables>()
    .selectFrom("search_entries")
    .where(buildAdmissionCondition(scope, filter, start));
  if (typeof start === "string") return entries;
  const postings = POSTINGS[reader.dialect.fullText].withOneOfEach([
    ...start,
    ...toFacetTokens(filter),
  ]);
  return entries.innerJoin(sql<{ posting: number }>`(${postings})`.as("found"), (join) =>
    join.on(sql<boolean>`posting = seq`),
  ) as typeof entries;
}
