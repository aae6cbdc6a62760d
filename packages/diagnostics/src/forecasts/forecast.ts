import { z } from "zod";
import { DAY_MS } from "../last-day.js";

export const Quantity = z.enum(["disk", "budget", "error_rate"]);
export type Quantity = z.infer<typeof Quantity>;

/** A straight line through the latest readings. */
export const Trend = z.strictObject({ at: z.int(), value: z.number(), perDay: z.number() });
export type Trend = z.infer<typeof Trend>;

/** One day's value, and the forecast that was made on that day. */
export interface DailyReading {
  readonly at: number;
  readonly value: number;
  readonly trend?: Trend;
}

const named = {
  of: Quantity.describe(
    "Bytes, the part of a budget that is used, or the part of calls that fail.",
  ),
};
const predicted = {
  ...named,
  now: z.number(),
  tomorrow: z.number(),
  daysLeft: z
    .int()
    .optional()
    .describe("Until the disk is full or the budget is spent, if that is within a year."),
  score: z
    .object({ right: z.int(), of: z.int() })
    .describe("Of the latest forecasts, against what then happened."),
};

/**
 * Where a quantity is heading. It is a `placeholder` without enough recent readings, then a
 * `prediction`, and `validated` while its earlier forecasts have come true.
 */
export const Forecast = z.discriminatedUnion("type", [
  z.object({ type: z.literal("placeholder"), ...named, reason: z.string() }),
  z.object({ type: z.literal("prediction"), ...predicted }),
  z.object({ type: z.literal("validated"), ...predicted }),
]);
export type Forecast = z.infer<typeof Forecast>;

const READINGS = { least: 3, most: 7 };
const SCORED = { least: 5, most: 14 };
const MIN_SHARE_RIGHT = 0.8;

/**
 * How far off a forecast may be and still count as right. A store's total size is easy to predict,
 * so its tolerance is relative to its growth.
 */
const TOLERANCES: Readonly<Record<Quantity, (change: number) => number>> = {
  disk: (change) => Math.max(0.25 * Math.abs(change), 100_000),
  budget: () => 0.1,
  error_rate: () => 0.05,
};

/** Fits a line to the latest readings by least squares. */
export function fitTrend(all: readonly Pick<DailyReading, "at" | "value">[]): Trend | undefined {
  const points = all.slice(-READINGS.most);
  const at = points.at(-1)?.at ?? 0;
  if (points.length < READINGS.least) return undefined;
  const mean = (of: (day: number, value: number) => number) =>
    points.reduce((sum, one) => sum + of((one.at - at) / DAY_MS, one.value), 0) / points.length;
  const [day, value] = [mean((x) => x), mean((_, y) => y)];
  const perDay = mean((x, y) => (x - day) * (y - value)) / mean((x) => (x - day) ** 2);
  return { at, value: value - perDay * day, perDay };
}

const extrapolate = (of: Quantity, { at, value, perDay }: Trend, time: number) =>
  Math.min(
    Math.max(value + (perDay * (time - at)) / DAY_MS, 0),
    of === "error_rate" ? 1 : Infinity,
  );

/** Builds a forecast from the readings so far, which are given oldest first. */
export function buildForecast(
  of: Quantity,
  points: readonly DailyReading[],
  now: number,
  ceiling?: number,
): Forecast {
  const last = points.at(-1);
  if (!last?.trend || now - last.at > READINGS.most * DAY_MS) {
    const reason = last?.trend
      ? "Its last reading is over a week old."
      : `It needs readings from ${READINGS.least} days, and has ${points.length}.`;
    return { type: "placeholder", of, reason };
  }

  const scores = points.flatMap(({ at, value }, index) => {
    const before = points[index - 1];
    return before?.trend
      ? Math.abs(extrapolate(of, before.trend, at) - value) <= TOLERANCES[of](value - before.value)
      : [];
  });
  const score = {
    right: scores.slice(-SCORED.most).filter(Boolean).length,
    of: Math.min(scores.length, SCORED.most),
  };
  const days = Math.max(
    ((ceiling ?? Infinity) - extrapolate(of, last.trend, now)) / last.trend.perDay,
    0,
  );
  return {
    type:
      score.of >= SCORED.least && score.right >= MIN_SHARE_RIGHT * score.of
        ? "validated"
        : "prediction",
    of,
    now: last.value,
    tomorrow: extrapolate(of, last.trend, now + DAY_MS),
    score,
    daysLeft: last.trend.perDay > 0 && days <= 365 ? Math.round(days) : undefined,
  };
}
