import { setImmediate } from "node:timers/promises";
import { compileMacro } from "../compile.js";
import { createReadCheck } from "../following/macro-state.js";
import { type ReplayContext, replayMacros } from "../following/replay.js";
import { addRunSavings, NO_SAVINGS } from "../following/savings.js";
import { COST_OF_EXTRA } from "../mining/choose-steps.js";
import type { MiningExample } from "../mining/examples.js";
import type { Routine } from "../routine.js";

/**
 * Scores a routine's own steps by replaying them. A call is right if the model made it too, and
 * that includes a write which the macro would have held for approval.
 */
export async function scoreRoutine(
  routine: Routine,
  runs: readonly MiningExample[],
  replayContext: ReplayContext,
) {
  const own = { name: routine.after, ...routine, children: [] };
  const macros = [compileMacro(own, createReadCheck(replayContext.policy))];
  const tried = { savings: NO_SAVINGS, mismatches: 0, objection: "" };
  /** The id of the run that each call was in. */
  const [right, wrong]: [string[], string[]] = [[], []];

  for (const run of runs) {
    const replayed = await replayMacros(run.turns, { ...replayContext, macros });
    tried.savings = addRunSavings(tried.savings, run, replayed);
    for (const { standsFor } of [...replayed.calls, ...replayed.held])
      (standsFor ? right : wrong).push(run.id);
    for (const { reason, isObjection } of replayed.handedBack) {
      if (isObjection) tried.objection = reason;
      else tried.mismatches += 1;
    }
    // Yield, so that a server keeps answering during a long replay.
    await setImmediate();
  }
  return { ...tried, right, wrong, gain: right.length - COST_OF_EXTRA * wrong.length };
}
