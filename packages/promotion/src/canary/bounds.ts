import { coreFault, parse } from "@keelson/core-contracts";
import { z } from "zod";

/** How many runs went well, out of those whose outcome is known. */
export const Tally = z.strictObject({ good: z.int(), total: z.int() });
export type Tally = z.infer<typeof Tally>;

/** A canary's verdict, with the counts and confidence bounds that it rests on. */
export const CanaryResult = z.strictObject({
  result: z.enum(["pass", "fail", "not_enough_evidence"]),
  candidate: Tally,
  control: Tally.optional(),
  enrolled: z
    .int()
    .optional()
    .describe("How many runs it applied to, whether or not it is known how they went."),
  lower: z
    .number()
    .describe("The bounds of its share of good runs, less the control's if there is one."),
  upper: z.number(),
  needed: z
    .number()
    .describe("It passes once both bounds are above this, and fails once both are below."),
});
export type CanaryResult = z.infer<typeof CanaryResult>;

/** The normal quantile for each one-sided confidence. */
const QUANTILES = { 0.9: 1.2816, 0.95: 1.6449, 0.99: 2.3263 };

/**
 * `share` is the fraction of runs that get a candidate on trial. `margin` is how far its success
 * rate may fall below the control's. `confidence` is that of each bound.
 */
export const CanarySettings = z.strictObject({
  share: z.number().min(0.05).max(0.5).default(0.25),
  margin: z.number().min(0.02).max(0.3).default(0.1),
  confidence: z.literal([0.9, 0.95, 0.99]).default(0.95),
});
export type CanarySettings = z.output<typeof CanarySettings>;

/** The fewest runs for each verdict, since the bounds are least accurate for small samples. */
const MIN_RUNS = { pass: 10, fail: 5 };

export const countOutcomes = (runs: readonly (boolean | undefined)[]): Tally => ({
  good: runs.filter(Boolean).length,
  total: runs.filter((one) => one !== undefined).length,
});

/** Wilson's score interval. */
function computeBounds({ good, total }: Tally, quantile: number) {
  if (!(good >= 0 && good <= total))
    throw coreFault("invalid_input", `good must be from 0 to the total of ${total}, not ${good}.`);
  if (total === 0) return { share: 0.5, lower: 0, upper: 1 };
  const [share, square] = [good / total, quantile ** 2];
  const middle = (good + square / 2) / (total + square);
  const reach = (quantile * Math.sqrt(total * share * (1 - share) + square / 4)) / (total + square);
  return { share, lower: middle - reach, upper: middle + reach };
}

function decideResult(measured: Omit<CanaryResult, "result">): CanaryResult {
  const { candidate, control = candidate, lower, upper, needed } = measured;
  const runs = Math.min(candidate.total, control.total);
  // If only failures are ever reported, neither arm has a good run. That must not pass as a tie.
  const passes = lower > needed && Math.min(runs, candidate.good) >= MIN_RUNS.pass;
  const fails = upper < needed && runs >= MIN_RUNS.fail;
  const rounded = (bound: number) => Math.round(bound * 1000) / 1000;
  const result = passes ? "pass" : fails ? "fail" : "not_enough_evidence";
  return { ...measured, result, lower: rounded(lower), upper: rounded(upper) };
}

/** Tests whether the candidate's share of good runs is above `needed`, such as 0.6. */
export function againstFloor(
  candidate: Tally,
  needed: number,
  settings: Partial<CanarySettings> = {},
): CanaryResult {
  const { confidence } = parse(CanarySettings, settings);
  const { lower, upper } = computeBounds(candidate, QUANTILES[confidence]);
  return decideResult({ candidate, lower, upper, needed });
}

/**
 * Tests whether the candidate's share of good runs is at most `margin` below the control's. It uses
 * Newcombe's interval for a difference.
 */
export function againstControl(
  candidate: Tally,
  control: Tally,
  settings: Partial<CanarySettings> = {},
): CanaryResult {
  const { confidence, margin } = parse(CanarySettings, settings);
  const [own, other] = [
    computeBounds(candidate, QUANTILES[confidence]),
    computeBounds(control, QUANTILES[confidence]),
  ];
  const difference = own.share - other.share;
  return decideResult({
    candidate,
    control,
    needed: -margin,
    lower: difference - Math.hypot(own.share - own.lower, other.upper - other.share),
    upper: difference + Math.hypot(own.upper - own.share, other.share - other.lower),
  });
}
