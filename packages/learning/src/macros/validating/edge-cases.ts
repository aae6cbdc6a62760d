import { mapStrings } from "@keelson/core-contracts/internal";
import type { Answer } from "@keelson/execution/internal";
import { type Compiled, nextCalls } from "../following/next-calls.js";
import { keyOf } from "../following/scene.js";
import type { Occasion } from "../mining/occasions.js";

const asText = (text: string): Answer => ({ text, json: null, isError: false });
const asJson = (json: unknown): Answer => ({ text: JSON.stringify(json), json, isError: false });

/** What tools give when things go wrong, often without saying that it is an error. */
const EDGE_CASES: Readonly<Record<string, (real: Answer) => Answer>> = {
  "an error": (real) => ({ ...real, isError: true }),
  "an empty result": () => asText(""),
  "an apology": () => asText("Sorry, nothing was found."),
  null: () => asJson(null),
  "an empty list": () => asJson([]),
  "a result of another shape": () => asJson({ error: { message: "Try again later." } }),
  "blank values": ({ json }) => asJson(mapStrings(json, () => "")),
};

/** Names the first edge case from which a macro would invent a call instead of handing back. */
export function failedEdgeCase(
  macro: Compiled,
  occasions: readonly Occasion[],
): string | undefined {
  function wantedAt({ scene, call }: Occasion, answer: Answer | undefined) {
    const changed = { ...call, answer };
    const made = scene.made.map((one) => (one === call ? changed : one));
    const { wanted } = nextCalls(macro, { ...scene, made }, changed);
    return wanted.map((one) => keyOf(one.name, one.arguments));
  }

  const usual = occasions.find((one) => wantedAt(one, one.call.answer).length > 0);
  const real = usual?.call.answer;
  if (!real) return undefined;
  const expected = wantedAt(usual, real);
  const fails = (garble: (real: Answer) => Answer) =>
    wantedAt(usual, garble(real)).some((key) => !expected.includes(key));
  return Object.entries(EDGE_CASES).find(([, garble]) => fails(garble))?.[0];
}
