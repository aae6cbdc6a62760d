import { toIso } from "@keelson/core-contracts";
import { readPeriods } from "@keelson/retrieval";

/** Returns a search's `since` and `until` for each period that a question names, and its other words. */
export async function readTimeFilters(question: string, now: number, timeZone?: string) {
  const { periods, rest } = await readPeriods(question, { now, timeZone, exact: true });
  return {
    rest,
    periods: periods.map(({ from, to }) => ({
      since: from === -Infinity ? undefined : toIso(from),
      until: toIso(to - 1),
    })),
  };
}
