import type { Scope } from "@keelson/core-contracts";
import { inScope, type Reader } from "@keelson/database";
import { sql } from "kysely";
import { analyseQuery } from "../analysis/analyse.js";
import type { Hit } from "../entry.js";
import { POSTINGS, tokeniserFor } from "../storage/postings.js";
import type { Tables } from "../storage/tables.js";
import { type Statistics, scorerFor } from "./rank.js";
import type { Trace } from "./trace.js";

export interface Search {
  readonly query: string;
  readonly project: string;
  /** Adds this end user's entries to the shared ones. */
  readonly endUser?: string;
  readonly limit: number;
}

export interface Found {
  readonly hits: Hit[];
  readonly trace: Trace;
}

export async function search(
  postingBudget: number,
  reader: Reader,
  scope: Scope,
  request: Search,
): Promise<Found> {
  const terms = analyseQuery(request.query);
  const statistics = await statisticsOf(reader, request.project, terms);
  const { rare, common } = withinBudget(statistics, postingBudget);

  const found = await candidates(reader, scope, request, rare, postingBudget);
  const filling =
    found.length < request.limit
      ? await candidates(reader, scope, request, common, postingBudget)
      : [];
  const admitted = [...new Map([...found, ...filling].map((row) => [row.seq, row])).values()];

  const score = scorerFor(statistics);
  const hits = admitted
    .map((row): Hit => {
      const { id, version, time } = row;
      return { id, version, time, start: row.span_start, end: row.span_end, score: score(row) };
    })
    .sort(bestFirst)
    .slice(0, request.limit);

  const note = `Too common to read in full, but still scored: ${common.join(", ")}.`;
  const stages: Trace["stages"] = [
    {
      stage: "full_text",
      status: "ran",
      count: admitted.length,
      ...(common.length > 0 && { note }),
    },
    { stage: "ranking", status: "ran", count: hits.length },
  ];
  return { hits, trace: { terms, stages } };
}

/** Ties never depend on the order of indexing, so a rebuilt index gives the same answers. */
function bestFirst(a: Hit, b: Hit): number {
  const byId = Number(a.id > b.id) - Number(a.id < b.id);
  return b.score - a.score || b.time - a.time || byId || a.start - b.start;
}

async function statisticsOf(reader: Reader, project: string, terms: string[]): Promise<Statistics> {
  const tables = reader.tables<Tables>();
  const totals = await tables
    .selectFrom("search_entries")
    .select([
      sql<number>`count(*)`.as("entries"),
      sql<number>`cast(coalesce(sum(term_count), 0) as bigint)`.as("terms"),
    ])
    .where("project", "=", project)
    .executeTakeFirstOrThrow();

  const toToken = tokeniserFor(project);
  const postings = POSTINGS[reader.dialect.fullText];
  const { rows } = await postings.frequencies(terms.map(toToken)).execute(tables);
  const byToken = new Map(rows.map(({ token, entries }) => [token, entries]));
  const frequencies = terms.map((term) => [term, byToken.get(toToken(term)) ?? 0] as const);
  return { ...totals, frequencies: new Map(frequencies.filter(([, entries]) => entries > 0)) };
}

/** The rarest terms whose postings fit the budget together, and the rest. */
function withinBudget({ frequencies }: Statistics, budget: number) {
  const split = { rare: [] as string[], common: [] as string[] };
  let postings = 0;
  for (const [term, entries] of [...frequencies].sort(([, a], [, b]) => a - b)) {
    postings += entries;
    split[postings <= budget ? "rare" : "common"].push(term);
  }
  return split;
}

/** The newest entries that have any of the terms. Scope applies before the limit. */
async function candidates(
  reader: Reader,
  scope: Scope,
  { project, endUser }: Search,
  terms: string[],
  limit: number,
) {
  if (terms.length === 0) return [];
  const matching = POSTINGS[reader.dialect.fullText].withAny(terms.map(tokeniserFor(project)));
  return (
    reader
      .tables<Tables>()
      .selectFrom("search_entries")
      .select(["seq", "id", "version", "span_start", "span_end", "time", "term_count", "terms"])
      .where(sql<boolean>`seq in (${matching})`)
      // An expression, so that the planner starts from the postings and not from the whole project.
      .where(sql<boolean>`project || '' = ${project}`)
      .where(inScope("search_entries", scope))
      .where(sql<boolean>`(end_user is null or end_user = ${endUser ?? null})`)
      .orderBy("time", "desc")
      .orderBy("id")
      .orderBy("span_start")
      .limit(limit)
      .execute()
  );
}
