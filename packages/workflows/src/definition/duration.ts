import { z } from "zod";

/** Seconds, or a number and a unit. */
export type Duration = number | `${number}${"ms" | "s" | "m" | "h" | "d"}`;

const UNITS: Readonly<Record<string, number>> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
};
const MAX_MS = 365 * 86_400_000;

export function toMilliseconds(duration: unknown): number {
  const [, amount, unit = "s"] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)?$/.exec(`${duration}`) ?? [];
  return Math.round(Number(amount) * (UNITS[unit] ?? Number.NaN));
}

export const Duration = z.custom<Duration>(
  (given) => typeof given !== "object" && toMilliseconds(given) <= MAX_MS,
  "must be seconds, or a time such as 500ms, 30s, 5m, 2h or 1d, up to a year",
);
