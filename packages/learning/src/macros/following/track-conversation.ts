import { isMacroCall, type RunTurn } from "@keelson/runs";
import type { PlannedCall } from "@keelson/workflows";
import {
  addCalls,
  addWords,
  INITIAL_STATE,
  type IsRead,
  type ObservedCall,
  parseTurns,
  toCallKey,
} from "./macro-state.js";
import { type CompiledMacro, planMacroCalls } from "./plan-macro-calls.js";

/**
 * Works out from a live conversation's turns where its macros have got to. The results of the
 * model's own last turn are the triggers, and any macro turns since then are the progress.
 */
export function trackConversation(turns: readonly RunTurn[], isRead: IsRead) {
  let state = INITIAL_STATE;
  let triggers: readonly ObservedCall[] = [];
  let isFirst = true;
  for (const turn of parseTurns(turns)) {
    state = turn.kind === "user" ? addWords(state, turn) : addCalls(state, turn.calls, isRead);
    isFirst = turn.kind === "user" || !turn.calls.some(isMacroCall);
    if (isFirst) triggers = turn.kind === "user" ? [] : turn.calls;
  }

  /** Leaves out calls after a mismatch and calls that need approval. The model deals with both. */
  function planCalls(macro: CompiledMacro): PlannedCall[] {
    const own = triggers.filter((call) => call.name === macro.after && state.made.includes(call));
    const wanted = own
      .flatMap((call) => planMacroCalls(macro, state, call).wanted)
      .filter((one) => !one.needsApproval);
    return [...new Map(wanted.map((one) => [toCallKey(one.name, one.arguments), one])).values()];
  }
  return { planCalls, isFirst };
}
