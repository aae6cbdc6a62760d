import { mapStrings } from "@keelson/core-contracts/internal";
import type { CallAnswer } from "@keelson/runs";
import { type Compiled, nextCalls } from "../following/next-calls.js";
import { keyOf } from "../following/scene.js";
import type { Occasion } from "../mining/occasions.js";

const asText = (text: string): CallAnswer => ({ text, json: null, isError: false });
const asJson = (json: unknown): CallAnswer => ({
  text: JSON.stringify(json),
  json,
  isError: false,
});

/** What tools give when things go wrong, often without saying that it is an error. */
const EDGE_CASES: Readonly<Record<string, (real: CallAnswer) => CallAnswer>> = {
  "an error": (real) => ({ ...real, isError: true }),
  "an empty result": () => asText(""),
  "an apology": () => asText("Sorry, nothing was found."),
  null: () => asJson(null),
  "an empty list": () => asJson([]),
  "a result of another shape": () => asJson({ error: { message: "Try again later." } }),
  "blank values": ({ json }) => asJson(mapStrings(json, () => "")),
};

/** The first such result from which a macro would make up a call, in place of handing back. */
export function failedEdgeCase(
  macro: Compiled,
  occasions: readonly Occasion[],
): string | undefined {
  function wantedAt({ scene, call }: Occasion, answer: CallAnswer | undefined) {
    const changed = { ...call, answer };
    const made = scene.made.map((one) => (one === call ? changed : one));
    const { wanted } = nextCalls(macro, { ...scene, made }, changed);
    return wanted.map((one) => keyOf(one.name, one.arguments));
  }

  const usual = occasions.find((one) => wantedAt(one, one.call.answer).length > 0);
  const real = usual?.call.answer;
  if (!real) return undefined;
  const expected = wantedAt(usual, real);
  const fails = (garble: (real: CallAnswer) => CallAnswer) =>
    wantedAt(usual, garble(real)).some((key) => !expected.includes(key));
  return Object.entries(EDGE_CASES).find(([, garble]) => fails(garble))?.[0];
}
