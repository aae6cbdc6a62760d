import type { Grant, Scope } from "@keelson/core-contracts";
import { inScope, isAmong, type Reader } from "@keelson/database";
import { sql } from "kysely";
import { facetToken, POSTINGS } from "../storage/postings.js";
import type { Tables } from "../storage/tables.js";

export type IndexScope = Scope & Partial<Pick<Grant, "domains">>;

/** Applied inside the query, before any limit. */
export interface Filter {
  readonly project: string;
  /** Adds this end user's entries to the shared ones. */
  readonly endUser?: string;
  readonly everyEndUser?: boolean;
  /** An entry must have one facet from each list. */
  readonly facets?: readonly (readonly string[])[];
  /** And none of these. */
  readonly without?: readonly string[];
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

/** The entries that pass the scope and the filter, and have one of `tokens` if any are given. */
export function admitted(reader: Reader, scope: IndexScope, filter: Filter, tokens?: string[]) {
  const { project, endUser, facets = [], without = [], since, begunBy, openAt, endedBy } = filter;
  const { domains = "all" } = scope;
  const tokensOf = (some: readonly string[]) => some.map((facet) => facetToken(project, facet));
  const postings = POSTINGS[reader.dialect.fullText];
  const required = [...(tokens ? [tokens] : []), ...facets.map(tokensOf)];

  const conditions = [
    inScope("search_entries", scope),
    required.some((some) => some.length === 0)
      ? sql<boolean>`1 = 0`
      : required.length > 0 && sql<boolean>`seq in (${postings.withOneOfEach(required)})`,
    // An expression makes the planner start from the postings, and not from the whole project.
    required.length > 0
      ? sql<boolean>`project || '' = ${project}`
      : sql<boolean>`project = ${project}`,
    without.length > 0 && sql<boolean>`seq not in (${postings.withOneOfEach([tokensOf(without)])})`,
    domains !== "all" && sql<boolean>`(domain is null or ${isAmong("domain", domains)})`,
    !filter.everyEndUser && sql<boolean>`(end_user is null or end_user = ${endUser ?? null})`,
    since !== undefined && sql<boolean>`time >= ${since}`,
    begunBy !== undefined && sql<boolean>`time <= ${begunBy}`,
    openAt !== undefined && sql<boolean>`(until is null or until > ${openAt})`,
    endedBy !== undefined && sql<boolean>`until <= ${endedBy}`,
    filter.endedSince !== undefined && sql<boolean>`until >= ${filter.endedSince}`,
  ].filter((condition) => condition !== false);

  return reader
    .tables<Tables>()
    .selectFrom("search_entries")
    .select(["seq", "id", "version", "span_start as start", "span_end as end", "time"])
    .where((eb) => eb.and(conditions));
}
