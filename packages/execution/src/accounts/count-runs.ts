import { HoldOpened } from "@keelson/checkpoint";
import { FULL_GRANT } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { RunFinished, RunStarted } from "../events.js";
import type { StepRunnerDeps } from "../steps/step-runner.js";

const MAX_PAGES = 100;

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
    limit: 1000,
  };
  let cursor: string | undefined;
  for (let pages = 0; pages === 0 || (cursor && pages < MAX_PAGES); pages += 1) {
    const page = await journal.query(database, FULL_GRANT, { ...query, cursor });
    cursor = page.cursor ?? undefined;
    for (const event of page.items) {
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
  }
  return counts;
}
