import { CLOCK_SKEW_MS } from "@keelson/core-contracts/internal";

export const DAY_MS = 86_400_000;

/** What was stamped while a clock was far ahead would otherwise pass for the latest, until that time came. */
export const lastDay = (now: number) => ({ since: now - DAY_MS, before: now + CLOCK_SKEW_MS });
