import {
  buildLocalInstantSchema,
  Instant,
  isWithinCeiling,
  ProjectField,
  parse,
  Sensitivity,
  TimeZone,
} from "@keelson/core-contracts";
import type { Found, Search } from "@keelson/retrieval";
import {
  describeStage,
  type EntryFilter,
  RankingSignal,
  type SearchStage,
  SearchTrace,
} from "@keelson/retrieval";
import type { RecallHit } from "@keelson/runs";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { createQueryEmbedder } from "../embedding/embed-query.js";
import { RERANKED, rerank } from "../embedding/rerank.js";
import { facet } from "../indexing/facets.js";
import { hasEndedMemories, search } from "../indexing/find.js";
import { loadDirectory } from "../people/directory.js";
import { appendNames, findMentions, PersonMention } from "../people/mentions.js";
import { ItemFilters, toFilterFacets } from "./filters.js";
import { RecallResult } from "./item.js";
import { readHits } from "./read-hits.js";
import { leadWithPredecessor } from "./recency/find-predecessor.js";
import { COMPARED, orderByTime } from "./recency/order-by-time.js";
import { asksForPredecessor, readTense, type Tense } from "./recency/tense.js";

/** A query, and the filters for its results. */
export const RecallRequest = z.strictObject({
  query: z.string().max(10_000).describe("The question, in plain words."),
  project: ProjectField,
  limit: z.int().min(1).max(100).default(10).describe("The most results to return."),
  now: Instant.optional().describe('The ISO time that "last week" counts from.'),
  timeZone: TimeZone.optional().describe("The user's, if not this machine's."),
  asOf: z.string().optional().describe("Answer with what held on this ISO date."),
  since: z.string().optional().describe("Only from this ISO date on."),
  until: z.string().optional().describe("Only up to this one."),
  ...ItemFilters.shape,
  status: z.enum(["active", "stale", "superseded"]).optional().describe("Only such memories."),
  sensitivity: Sensitivity.optional().describe("Nothing above this."),
});
export type RecallRequest = z.output<typeof RecallRequest>;

export const RecallResponse = z.object({
  results: z.array(RecallResult),
  note: z.string().optional().describe("Given when nothing stored bears on the question."),
  people: z
    .array(PersonMention)
    .optional()
    .describe("Whom it was taken to be about. Their other names were searched for too."),
  trace: SearchTrace,
});
export type RecallResponse = z.infer<typeof RecallResponse>;

/** The signals and stages that recall can switch off, to measure what each is worth. */
export const Ablation = z.enum([...RankingSignal.options, "vectors", "cross_encoder", "recency"]);

export interface RecallOptions {
  /** The query is private, so it is sent only to a local embedder. */
  readonly isPrivate?: boolean;
  /** Facets that a result must not have. */
  readonly without?: readonly string[];
  /** Facets of which a result must have one. */
  readonly within?: readonly string[];
  readonly ignoring?: readonly z.infer<typeof Ablation>[];
}

export interface LocatedHits extends Pick<Found, "trace"> {
  readonly hits: RecallHit[];
  /** Whether the query asks about the present or the past. */
  readonly tense: Tense;
  readonly people: PersonMention[];
}

/** Finds the best hits. They hold no text, so they can be journaled. */
export async function locate(
  given: ReadContext,
  question: RecallRequest,
  { without, within, ignoring = [], isPrivate }: RecallOptions = {},
): Promise<LocatedHits> {
  const { project, limit, now, timeZone, sensitivity } = question;
  const from = narrowSensitivity(given, sensitivity);
  const directory = await loadDirectory(from);
  const people = directory ? findMentions(directory, from.caller, question.query) : [];
  const query = directory ? appendNames(directory, question.query, people) : question.query;
  const staysHere = isPrivate && from.embedder?.local === false;
  const embedder =
    staysHere || ignoring.includes("vectors") || query.trim() === "" ? undefined : from.embedder;
  const reranker = ignoring.includes("cross_encoder") ? undefined : from.reranker;

  const request = {
    query,
    project,
    now,
    timeZone,
    without,
    countsVisibleOnly: true,
    ...(await buildFilter(from, question, within)),
    limit: Math.max(limit, reranker ? RERANKED : COMPARED),
    ignoring: RankingSignal.options.filter((signal) => ignoring.includes(signal)),
    embed: embedder && createQueryEmbedder(embedder, query),
  };
  const { hits, terms, trace, tense, searched } = await searchInTense(from, question, request);
  const reranked =
    reranker && hits.length > 1 ? await rerank(from, reranker, query, hits) : undefined;
  const note = staysHere
    ? "The query is private, and the embedder is not local."
    : "Embeddings are off.";
  const off: SearchStage[] =
    from.embedder && !staysHere ? [] : [{ stage: "vectors", status: "skipped", note }];
  const stages = [...trace.stages, ...off, ...(reranked ? [reranked.stage] : [])];
  const ranked = reranked?.hits ?? hits;
  const usesTime = !ignoring.includes("recency");
  let ordered: RecallHit[] = ranked;
  if (usesTime && tense !== "past")
    ordered = await orderByTime(from, request, { hits: ranked, terms }, tense);
  if (usesTime && asksForPredecessor(question.query, tense))
    ordered = await leadWithPredecessor(from, searched, { hits: ordered, terms });
  if (ordered.some(({ later, replaced }) => later ?? replaced))
    stages.push(describeStage("recency", ordered));
  return { hits: ordered.slice(0, limit), tense, trace: { ...trace, stages }, people };
}

/** A question about the past also finds the memories that no longer hold. */
async function searchInTense(from: ReadContext, question: RecallRequest, request: Search) {
  const found = await search(from, request);
  const ends = (found.trace.periods ?? []).map(({ to }) => Date.parse(to));
  const tense = readTense(question.query, ends, question.now ?? from.now());
  const looksBack =
    tense !== "present" && question.asOf === undefined && question.status === undefined;
  if (!looksBack || !(await hasEndedMemories(from, question.project)))
    return { ...found, tense, searched: request };
  const searched = { ...request, openAt: undefined };
  return { ...(await search(from, searched)), tense, searched };
}

export function narrowSensitivity(
  from: ReadContext,
  sensitivity: Sensitivity | undefined,
): ReadContext {
  const { caller } = from;
  if (!sensitivity || !isWithinCeiling(caller.grant.sensitivity, sensitivity)) return from;
  return { ...from, caller: { ...caller, grant: { ...caller.grant, sensitivity } } };
}

async function buildFilter(
  from: ReadContext,
  question: RecallRequest,
  within: readonly string[] | undefined,
): Promise<Omit<EntryFilter, "project">> {
  const now = from.now();
  const { status } = question;
  const { asOf, since, until } = parseDates(question);
  const facets = await toFilterFacets(from, question);
  if (within) facets.push([...within]);
  if (status)
    facets.push([facet.kind("memory")], [facet.status(status === "stale" ? "active" : status)]);
  const ends = [asOf, until].filter((time) => time !== undefined);
  return {
    facets,
    since,
    begunBy: ends.length > 0 ? Math.min(...ends) : undefined,
    ...(status === "stale"
      ? { endedBy: asOf ?? now }
      : status !== "superseded" && { openAt: asOf ?? now }),
  };
}

/** The request's schema leaves these as text, because a date with no time depends on `timeZone`. */
export function parseDates({ asOf, since, until, timeZone }: RecallRequest) {
  if ((asOf ?? since ?? until) === undefined) return {};
  const start = buildLocalInstantSchema("start", timeZone).optional();
  const end = buildLocalInstantSchema("end", timeZone).optional();
  return parse(z.object({ asOf: end, since: start, until: end }), { asOf, since, until });
}

/**
 * Finds and reads the best items for a query. The result also has each stage's candidates, for a
 * caller that stores traces.
 */
export async function recall(from: ReadContext, question: RecallRequest, options?: RecallOptions) {
  const { hits, trace, people } = await locate(from, question, options);
  const results = await readHits(from, hits, { query: question.query });
  const stages = trace.stages.map(({ candidates: _, ...summary }: SearchStage) => summary);
  const recalled: RecallResponse = {
    results,
    ...(people.length > 0 && { people }),
    ...(results.length === 0 && {
      note: `Nothing stored in project ${question.project} bears on this.`,
    }),
    trace: { ...trace, stages },
  };
  return { ...recalled, stages: trace.stages };
}
