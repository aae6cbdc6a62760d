import { z } from "zod";
import type { ParsedTurn } from "./macro-state.js";
import type { ReplayResult } from "./replay.js";

/** How many of a model's turns and calls a macro would have saved, in replayed runs. */
export const Savings = z.object({
  runs: z.int(),
  turns: z.int().describe("The model's turns in those runs."),
  turnsSaved: z.int().describe("Those in which it only made calls that a macro had made before."),
  calls: z.int().describe("The model's calls."),
  callsMade: z.int().describe("Those that a macro had made before."),
  extraCalls: z.int().describe("A macro's calls that the model never made."),
});
export type Savings = z.infer<typeof Savings>;

export const NO_SAVINGS: Savings = {
  runs: 0,
  turns: 0,
  turnsSaved: 0,
  calls: 0,
  callsMade: 0,
  extraCalls: 0,
};

/** Adds one run to the totals. In a workflow's run, calls take no model turns. */
export function addRunSavings(
  total: Savings,
  { turns, workflow }: { turns: readonly ParsedTurn[]; workflow?: unknown },
  { calls }: ReplayResult,
): Savings {
  const made = new Set(calls.flatMap(({ standsFor }) => standsFor ?? []));
  const all = turns.flatMap((turn) => (turn.kind === "model" ? [turn.calls] : []));
  const modelTurns = workflow ? [] : all;
  const saved = modelTurns.filter((own) => own.length > 0 && own.every((call) => made.has(call)));
  return {
    runs: total.runs + 1,
    turns: total.turns + modelTurns.length,
    turnsSaved: total.turnsSaved + saved.length,
    calls: total.calls + all.flat().length,
    callsMade: total.callsMade + made.size,
    extraCalls: total.extraCalls + calls.length - made.size,
  };
}
