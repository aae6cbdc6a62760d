import {
  type CallPlan,
  type PlannedCall,
  planNextCalls,
  type WorkflowStep,
} from "@keelson/workflows";
import { TRIGGER_STEP } from "../compile.js";
import { MAX_CALLS } from "../routine.js";
import {
  findEarlierCalls,
  isAnswered,
  type MacroState,
  type ObservedCall,
  toCallKey,
} from "./macro-state.js";

/** A macro whose steps have been compiled to workflow steps. */
export interface CompiledMacro {
  readonly name: string;
  readonly after: string;
  readonly steps: readonly WorkflowStep[];
}

const buildInputs = (state: MacroState, call: ObservedCall) => ({
  arguments: call.arguments,
  said: state.said,
  lately: state.lately,
  earlier: Object.fromEntries(
    [...findEarlierCalls(state, call)].map(([tool, { arguments: given, answer }]) => [
      tool,
      { arguments: given, text: answer?.text, json: answer?.json },
    ]),
  ),
});

/**
 * Plans the next calls of a macro that `call` triggered. It keeps no state: add the results to
 * `state` and ask again, until no call is wanted. A call that was already made is not repeated.
 */
export function planMacroCalls(
  { steps }: CompiledMacro,
  state: MacroState,
  call: ObservedCall,
): CallPlan {
  if (!isAnswered(call)) return { wanted: [] };
  const since = state.made.slice(state.made.indexOf(call) + 1);
  const used = new Set<ObservedCall>();

  function findResult({ name, arguments: given, isAnew }: PlannedCall) {
    const key = toCallKey(name, given);
    const fits = (one: ObservedCall) => one.key === key && one.answer && !(isAnew && used.has(one));
    const made = since.find(fits) ?? (isAnew ? undefined : state.made.findLast(fits));
    if (made) used.add(made);
    return made?.answer;
  }

  const { text, json } = call.answer ?? {};
  return planNextCalls(
    steps,
    { inputs: buildInputs(state, call), [TRIGGER_STEP]: { text, json } },
    findResult,
    MAX_CALLS,
  );
}
