import { FULL_GRANT } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { RunFinished, RunStarted } from "../events.js";
import { queryAllEvents } from "../reading/query-events.js";
import type { RunStores } from "../run.js";

/** Counts by project the runs that started and failed in a period. Events of `holdType` are counted as holds. */
export async function countRuns(
  { journal, database }: RunStores,
  holdType: string,
  since: number,
  until: number,
  project?: string,
) {
  const counts = new Map<string, Record<string, number>>();
  const query = {
    project,
    since,
    before: until + 1,
    types: [RunStarted.type, RunFinished.type, holdType],
  };
  for await (const event of queryAllEvents(journal, database, FULL_GRANT, query)) {
    const hasFailed = payloadOf(RunFinished, event)?.status === "failed";
    const what =
      event.type === RunStarted.type
        ? "runs"
        : event.type === holdType
          ? "holds"
          : hasFailed && "failed runs";
    if (!what || event.payload === undefined) continue;
    const own = counts.get(event.project) ?? {};
    counts.set(event.project, { ...own, [what]: (own[what] ?? 0) + 1 });
  }
  return counts;
}
