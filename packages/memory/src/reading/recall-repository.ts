import { toIso } from "@keelson/core-contracts";
import type { EarlierProject, ReadContext } from "../deps.js";
import { addScopedResults, type ScopedRecallOptions } from "../scopes/merge-scopes.js";
import { mergeWork, recallWork } from "../work/recall-work.js";
import { dropLaterHits, listEarlierProjects } from "./earlier-projects.js";
import { readHits } from "./read-hits.js";
import { locate, type RecallRequest, type RecallResponse, recall } from "./recall.js";

/** Recalls from the caller's repository: what is stored, and for a question about past work, its records. */
export async function recallRepository(from: ReadContext, question: RecallRequest) {
  const stored = await recallStored(from, question);
  const work = await recallWork(from, question);
  if (work.items.length === 0) return stored;
  const results = mergeWork(stored.results, work).slice(0, question.limit);
  const stage = { stage: "work", status: "ran", count: work.items.length } as const;
  const { unmatched: _, ...trace } = stored.trace;
  return {
    ...stored,
    results,
    note: undefined,
    trace: { ...trace, stages: [...trace.stages, stage] },
  };
}

/**
 * Recalls from a project and, if that is the one the caller works in, from its repository's earlier
 * projects too. Some may hold another repository's words, so briefs take only its siblings.
 */
async function recallStored(from: ReadContext, question: RecallRequest) {
  const own = await recall(from, question);
  if (question.project !== from.caller.workplace?.project) return own;
  const more: EarlierResults[] = [];
  for (const earlier of await listEarlierProjects(from))
    more.push(await recallEarlier(from, question, earlier));
  const found = more.filter(({ results }) => results.length > 0);
  if (found.length === 0) return own;

  const { note: _, trace, ...rest } = own;
  const best = [own, ...found].flatMap(({ results }) => results).sort((a, b) => b.score - a.score);
  const unmatched = trace.unmatched?.filter((word) =>
    found.every((one) => one.trace.unmatched?.includes(word)),
  );
  return { ...rest, results: best.slice(0, question.limit), trace: { ...trace, unmatched } };
}

/**
 * Recalls the best items of a project and its siblings for a brief, with the caller's own and the team's. `onSimilar` gets
 * each project's nearest hits, scored by similarity.
 */
export async function recallAcross(
  from: ReadContext,
  projects: readonly string[],
  question: Omit<RecallRequest, "project">,
  options?: ScopedRecallOptions,
) {
  const found: RecallResponse["results"] = [];
  for (const project of projects) {
    const { results, stages } = await recall(from, { ...question, project }, options);
    found.push(...results);
    options?.onSimilar?.(stages.find(({ stage }) => stage === "vectors")?.candidates ?? []);
  }
  const [project = "", ...others] = projects;
  const own = others.length > 0 ? found.sort((a, b) => b.score - a.score) : found;
  const briefing = { ...options, isBriefing: true };
  return (await addScopedResults(from, { ...question, project }, own, briefing)).results;
}

type EarlierResults = Pick<RecallResponse, "results" | "trace">;

async function recallEarlier(
  from: ReadContext,
  question: RecallRequest,
  { project, until }: EarlierProject,
): Promise<EarlierResults> {
  if (until === undefined) return recall(from, { ...question, project });
  const asOf = question.asOf ?? toIso(until);
  const { hits, trace } = await locate(from, { ...question, project, asOf });
  const read = await readHits(from, await dropLaterHits(from, hits, until));
  // These marks quote other memories, which may be later ones.
  return {
    results: read.map(({ conflicts: _, outdated: __, replaces: ___, ...one }) => one),
    trace,
  };
}
