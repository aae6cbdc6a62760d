import { getErrorMessage, toIso } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { Hit } from "../entry.js";
import {
  type AdmittedEntries,
  type PlannedTerm,
  planQuery,
  type QueryPlan,
  type QueryRequest,
} from "../query/plan-query.js";
import { type LoadedCandidate, toHit } from "../ranking/candidate.js";
import { rank } from "../ranking/rank.js";
import { rankRoughly } from "../ranking/rank-roughly.js";
import { NEIGHBOURS, toTurnKey } from "../ranking/score-by-words.js";
import type { NearestSearch, QueryVector } from "../vectors/nearest.js";
import { findByPeriodOrSpeaker, findByPostings, findNewest, loadCandidates } from "./candidates.js";
import type { EntryFilter, IndexScope, SearchView } from "./filter.js";
import { openPostingSource } from "./posting-source.js";
import { describeStage, type SearchStage, type SearchTrace } from "./trace.js";

/** A query, with the filter and the limit for its results. */
export interface Search extends EntryFilter, QueryRequest {
  readonly limit: number;
  /** Weighs words by the entries that the caller may read. Set it if the caller is shown the scores, their order or the trace. */
  readonly countsVisibleOnly?: boolean;
  /** Embeds the query for a hybrid search. It is given the speakers that the query names. */
  readonly embed?: (speakers: readonly string[]) => Promise<QueryVector>;
}

/** A search's hits, best first, and a trace of how they were found. */
export interface Found {
  readonly hits: Hit[];
  /** The query's terms that were found, other than speakers' names, and what each weighs. */
  readonly terms: readonly Pick<PlannedTerm, "term" | "forms" | "weight" | "isKeyTerm">[];
  /** Each stage of the trace includes its best candidates. */
  readonly trace: Omit<SearchTrace, "stages"> & { stages: SearchStage[] };
}

/** How common each of a query's key words is among a project's `entries`. */
export interface KeyWordCounts {
  readonly words: readonly Pick<PlannedTerm, "term" | "forms" | "entries">[];
  readonly entries: number;
}

export interface SearchDeps {
  readonly postingBudget: number;
  readonly nearest: NearestSearch;
}

/**
 * How many candidates have their terms loaded, and how many of those also bring in their
 * neighbouring turns.
 */
const MAX_LOADED = 80;
const WITH_NEIGHBOURS = 20;
/** How many entries are read to tell which language a term is used in. */
const SAMPLES = 5;

export async function search(
  { postingBudget, nearest }: SearchDeps,
  reader: Reader,
  scope: IndexScope,
  request: Search,
): Promise<Found> {
  const { limit, embed } = request;
  const view = { reader, scope, filter: request };
  const source = await openPostingSource(view, request.countsVisibleOnly);
  const plan = await planQuery(source, request, openAdmittedEntries(view));
  const room = Math.max(MAX_LOADED, limit * 2);

  const { candidates, common, getPossibleTerms } = await findByPostings(view, source, plan, {
    postingBudget,
    limit,
    room,
  });
  const circumstantial = await findByPeriodOrSpeaker(view, plan, Math.max(limit, 50));
  const byText = rankRoughly(plan, candidates).slice(0, room);
  const similar =
    embed &&
    (await embed(plan.speakers)
      .then((vector) => nearest(view, vector, room))
      .catch((error) => new Error(getErrorMessage(error))));
  const meaning = similar instanceof Error ? undefined : similar;

  const bySimilarity = [...(meaning?.similarities ?? [])].map(([seq, score]) => ({ seq, score }));
  // Candidates that have every term are always loaded, because only their term strings can show an
  // exact match.
  const ofAll = plan.terms.reduce((sum, { weight }) => sum + weight, -1e-6);
  const whole =
    plan.uses("exact") && plan.terms.length > 1
      ? candidates.filter(({ weight }) => weight >= ofAll)
      : [];
  const seqs = [
    ...whole.map(({ entry }) => entry),
    ...byText,
    ...circumstantial,
    ...bySimilarity,
  ].map(({ seq }) => seq);
  const direct = await loadCandidates(view, "seq", [...new Set(seqs)]);
  const entries = new Map(direct.map((entry) => [entry.seq, entry]));
  const leading = [byText, bySimilarity].flatMap((list) => list.slice(0, WITH_NEIGHBOURS));
  const beside = plan.uses("neighbours")
    ? await loadNeighbours(
        view,
        direct,
        leading.flatMap(({ seq }) => entries.get(seq) ?? []),
      )
    : [];
  const { ranked, found } = rank(plan, [...direct, ...beside], getPossibleTerms, meaning);

  const located = (list: readonly { seq: number; score?: number }[]) =>
    list.flatMap(({ seq, score = 0 }): Hit[] => {
      const entry = entries.get(seq);
      return entry ? [toHit(entry, score)] : [];
    });
  const tooCommon = common.filter((term) => found.has(term)).map(({ word }) => word);
  const stages = [
    describeStage(
      "full_text",
      located(byText),
      tooCommon.length > 0
        ? `Too common to read in full, but still scored: ${tooCommon.join(", ")}.`
        : undefined,
    ),
    ...(plan.periods.length > 0 ? [describeStage("dates", located(circumstantial))] : []),
    ...(meaning ? [describeVectorStage(located(bySimilarity), meaning.isPartial)] : []),
    ...(similar instanceof Error
      ? [{ stage: "vectors", status: "skipped", note: similar.message } as const]
      : []),
    ...(beside.length > 0
      ? [
          describeStage(
            "neighbours",
            beside.map((entry) => toHit(entry, 0)),
          ),
        ]
      : []),
    describeStage("ranking", ranked),
  ];
  const terms = [...found].filter(({ term }) => !plan.speakers.includes(term));
  return { hits: ranked.slice(0, limit), terms, trace: { ...describeQuery(plan, found), stages } };
}

const openAdmittedEntries = (view: SearchView): AdmittedEntries => ({
  isAdmitted: async (token) => (await findNewest(view, [[token]], 1)).length > 0,
  async readSamples(tokens) {
    const seqs = (await findNewest(view, [tokens], SAMPLES)).map(({ seq }) => seq);
    return (await loadCandidates(view, "seq", seqs)).map(({ terms }) => terms);
  },
});

/** Counts the entries that have each of a query's key words, in any of its forms, without ranking any. */
export async function countKeyWords(
  reader: Reader,
  scope: IndexScope,
  request: Omit<Search, "limit">,
): Promise<KeyWordCounts> {
  const view = { reader, scope, filter: request };
  const source = await openPostingSource(view, request.countsVisibleOnly);
  const { keyWords, totals } = await planQuery(source, request, openAdmittedEntries(view));
  const words = keyWords.map(({ term, forms, entries }) => ({ term, forms, entries }));
  return { words, entries: totals.entries };
}

function describeVectorStage(hits: readonly Hit[], isPartial: boolean): SearchStage {
  if (!isPartial) return describeStage("vectors", hits);
  if (hits.length > 0)
    return describeStage("vectors", hits, "Some entries have no vector from this model yet.");
  return {
    stage: "vectors",
    status: "skipped",
    note: "Nothing has a vector from this model yet. Run: keelson reindex",
  };
}

function loadNeighbours(
  view: SearchView,
  known: readonly LoadedCandidate[],
  leading: readonly LoadedCandidate[],
) {
  const places = new Set(
    leading.flatMap((entry) => NEIGHBOURS.flatMap((offset) => toTurnKey(entry, offset) ?? [])),
  );
  for (const entry of known) places.delete(toTurnKey(entry) ?? "");
  return loadCandidates(view, "place", [...places]);
}

/**
 * Reports only the terms found in entries that the caller may see, because the index's statistics
 * count hidden entries too.
 */
function describeQuery(
  { keyWords, periods }: QueryPlan,
  found: ReadonlySet<QueryPlan["terms"][number]>,
): Omit<SearchTrace, "stages"> {
  const terms = [...found];
  const guesses = terms.filter(({ isGuess }) => isGuess).map(({ word, term }) => [word, term]);
  const unmatched = keyWords
    .filter(({ word }) => !terms.some((term) => term.word === word))
    .map(({ word }) => word);
  return {
    terms: terms.map(({ term }) => term).sort(),
    ...(unmatched.length > 0 && {
      unmatched: unmatched.slice(0, 20).map((word) => word.slice(0, 40)),
    }),
    ...(guesses.length > 0 && { corrected: Object.fromEntries(guesses) }),
    ...(periods.length > 0 && {
      periods: periods.map(({ text, from, to }) => ({
        text,
        from: toIso(from),
        to: toIso(to),
      })),
    }),
  };
}
