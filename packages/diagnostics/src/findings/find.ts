import { CallJudged, HoldMoved } from "@keelson/checkpoint";
import { FULL_GRANT } from "@keelson/core-contracts";
import { modelRequests, toolUses } from "@keelson/execution";
import { DAY_MS, type DiagnosticsDeps } from "../deps.js";
import type { Finding } from "./finding.js";
import { growingQueues } from "./queue.js";
import { rolledBack } from "./rollbacks.js";
import { troubledRoutes } from "./routes.js";
import { overholdingRules } from "./rules.js";
import { failingTools } from "./tools.js";

/** From the last day, or as much of it as the latest thousand events of each type cover. */
export async function findings(deps: DiagnosticsDeps): Promise<Finding[]> {
  const { journal, database, now } = deps;
  const since = now() - DAY_MS;
  const latest = async (type: string) =>
    (
      await journal.query(database, FULL_GRANT, {
        types: [type],
        since,
        order: "newest",
        limit: 1000,
      })
    ).items;
  const earlier = await modelRequests(deps, { since: since - 7 * DAY_MS, before: since });
  return [
    ...failingTools(await toolUses(deps, { since })),
    ...troubledRoutes(await modelRequests(deps, { since }), earlier),
    ...growingQueues(await deps.waitingJobs(), now()),
    ...overholdingRules(await latest(CallJudged.type), await latest(HoldMoved.type)),
    ...rolledBack(await deps.rollbacks(now() - 7 * DAY_MS)),
  ];
}
