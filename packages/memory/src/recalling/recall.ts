import { type Caller, requireScope } from "@keelson/core-contracts";
import type { Found, Trace } from "@keelson/retrieval";
import type { MemoryDeps } from "../deps.js";
import { readHits } from "./read-hits.js";

export interface Question {
  readonly query: string;
  readonly project: string;
  readonly limit: number;
  readonly now?: number;
}

/** Where the best answers are. It holds no stored text, so it can be journaled. */
export async function locate(deps: MemoryDeps, caller: Caller, question: Question): Promise<Found> {
  const { query, project, limit, now } = question;
  requireScope(caller, project);
  const search = { query, project, limit, endUser: caller.onBehalfOf?.endUser };
  const { hits, trace } = await deps.index.search(deps.database, caller.grant, search);

  const stages = [...trace.stages, skipped("vectors", "There is no embedding engine.")];
  if (now !== undefined) stages.push(skipped("dates", "Dates in a query are matched as words."));
  return { hits, trace: { ...trace, stages } };
}

export async function recall(deps: MemoryDeps, caller: Caller, question: Question) {
  const { hits, trace } = await locate(deps, caller, question);
  return { results: await readHits(deps, caller, hits), trace };
}

function skipped(stage: string, note: string): Trace["stages"][number] {
  return { stage, status: "skipped", note };
}
