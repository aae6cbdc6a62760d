import { mapStrings } from "@keelson/core-contracts";
import type { CallAnswer } from "@keelson/runs";
import { toCallKey } from "../following/macro-state.js";
import { type CompiledMacro, planMacroCalls } from "../following/plan-macro-calls.js";
import type { TriggerPoint } from "../mining/trigger-points.js";

const toTextResult = (text: string): CallAnswer => ({ text, json: null, isError: false });
const toJsonResult = (json: unknown): CallAnswer => ({
  text: JSON.stringify(json),
  json,
  isError: false,
});

/** What tools give when things go wrong, often without saying that it is an error. */
const EDGE_CASES: Readonly<Record<string, (real: CallAnswer) => CallAnswer>> = {
  "an error": (real) => ({ ...real, isError: true }),
  "an empty result": () => toTextResult(""),
  "an apology": () => toTextResult("Sorry, nothing was found."),
  null: () => toJsonResult(null),
  "an empty list": () => toJsonResult([]),
  "a result of another shape": () => toJsonResult({ error: { message: "Try again later." } }),
  "blank values": ({ json }) => toJsonResult(mapStrings(json, () => "")),
};

/** Names the first edge case from which a macro would invent a call instead of handing back. */
export function findFailedEdgeCase(
  macro: CompiledMacro,
  points: readonly TriggerPoint[],
): string | undefined {
  function planCallKeys({ state, call }: TriggerPoint, answer: CallAnswer | undefined) {
    const changed = { ...call, answer };
    const made = state.made.map((one) => (one === call ? changed : one));
    const { wanted } = planMacroCalls(macro, { ...state, made }, changed);
    return wanted.map((one) => toCallKey(one.name, one.arguments));
  }

  const usual = points.find((one) => planCallKeys(one, one.call.answer).length > 0);
  const real = usual?.call.answer;
  if (!real) return undefined;
  const expected = planCallKeys(usual, real);
  const fails = (garble: (real: CallAnswer) => CallAnswer) =>
    planCallKeys(usual, garble(real)).some((key) => !expected.includes(key));
  return Object.entries(EDGE_CASES).find(([, garble]) => fails(garble))?.[0];
}
