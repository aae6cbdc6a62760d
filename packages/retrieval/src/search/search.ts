import type { Reader } from "@keelson/database";
import { sql } from "kysely";
import { contentTerms } from "../analysis/analyse.js";
import type { Hit } from "../entry.js";
import { POSTINGS, tokeniserFor } from "../storage/postings.js";
import type { Tables } from "../storage/tables.js";
import { admitted, type Filter, type IndexScope } from "./filter.js";
import { type Statistics, scorerFor } from "./rank.js";
import type { Trace } from "./trace.js";

export interface Search extends Filter {
  readonly query: string;
  readonly limit: number;
}

export interface Found {
  readonly hits: Hit[];
  readonly trace: Trace;
}

export async function search(
  postingBudget: number,
  reader: Reader,
  scope: IndexScope,
  request: Search,
): Promise<Found> {
  const terms = contentTerms(request.query);
  const statistics = await statisticsOf(reader, request.project, terms);
  const { rare, common } = withinBudget(statistics, postingBudget);

  const found = await candidates(reader, scope, request, rare, postingBudget);
  const filling =
    found.length < request.limit
      ? await candidates(reader, scope, request, common, postingBudget)
      : [];
  const rows = [...new Map([...found, ...filling].map((row) => [row.seq, row])).values()];

  const score = scorerFor(statistics);
  const hits = rows
    .map((row): Hit => {
      const { id, version, time, start, end } = row;
      return { id, version, time, start, end, score: score(row) };
    })
    .sort(bestFirst)
    .slice(0, request.limit);

  const note = `Too common to read in full, but still scored: ${common.join(", ")}.`;
  const stages: Trace["stages"] = [
    {
      stage: "full_text",
      status: "ran",
      count: rows.length,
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

/** The newest entries that have any of the terms. */
async function candidates(
  reader: Reader,
  scope: IndexScope,
  filter: Filter,
  terms: string[],
  limit: number,
) {
  if (terms.length === 0) return [];
  return admitted(reader, scope, filter, terms.map(tokeniserFor(filter.project)))
    .select(["term_count", "terms"])
    .orderBy("time", "desc")
    .orderBy("id")
    .orderBy("span_start")
    .limit(limit)
    .execute();
}
