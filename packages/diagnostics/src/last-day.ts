import { CLOCK_SKEW_MS } from "@keelson/core-contracts";

export const DAY_MS = 86_400_000;

/**
 * The last 24 hours. The upper bound keeps out events stamped by a clock that ran far ahead, which
 * would otherwise count as the latest until their time came.
 */
export const getLastDay = (now: number) => ({ since: now - DAY_MS, before: now + CLOCK_SKEW_MS });
