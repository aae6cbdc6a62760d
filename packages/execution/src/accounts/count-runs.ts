import { HoldOpened } from "@keelson/checkpoint/internal";
import { FULL_GRANT } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { RunFinished, RunStarted } from "../events.js";
import { eventsMatching } from "../history/read-events.js";
import type { StepRunnerDeps } from "../steps/step-runner.js";

/** For reports: what runs did in a period, by project. */
export async function countRuns(
  { journal, database }: StepRunnerDeps,
  since: number,
  until: number,
  project?: string,
) {
  const counts = new Map<string, Record<string, number>>();
  const query = {
    project,
    since,
    before: until + 1,
    types: [RunStarted.type, RunFinished.type, HoldOpened.type],
  };
  for await (const event of eventsMatching(journal, database, FULL_GRANT, query)) {
    const hasFailed = payloadOf(RunFinished, event)?.status === "failed";
    const what =
      event.type === RunStarted.type
        ? "runs"
        : event.type === HoldOpened.type
          ? "holds"
          : hasFailed && "failed runs";
    if (!what || event.payload === undefined) continue;
    const own = counts.get(event.project) ?? {};
    counts.set(event.project, { ...own, [what]: (own[what] ?? 0) + 1 });
  }
  return counts;
}
