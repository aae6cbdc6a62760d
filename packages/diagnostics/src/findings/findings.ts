import { HoldMoved } from "@keelson/checkpoint";
import { FULL_GRANT } from "@keelson/core-contracts";
import { CallJudged, listModelRequests, listToolUses } from "@keelson/runs";
import type { DiagnosticsDeps } from "../deps.js";
import { DAY_MS, getLastDay } from "../last-day.js";
import type { Finding } from "./finding.js";
import { findGrowingQueues } from "./queue.js";
import { toRollbackFindings } from "./rollbacks.js";
import { findTroubledRoutes } from "./routes.js";
import { findOverholdingRules } from "./rules.js";
import { findFailingTools } from "./tools.js";

/**
 * Finds failing tools, failing or slow routes, growing queues and rules that hold too much in the
 * last day, and rollbacks in the last week. It reads the latest thousand events of each type.
 */
export async function findings(deps: DiagnosticsDeps): Promise<Finding[]> {
  const { journal, database } = deps;
  const now = (deps.now ?? Date.now)();
  const day = getLastDay(now);
  const query = { ...day, order: "newest", limit: 1000 } as const;
  const latest = async (type: string) =>
    (await journal.query(database, FULL_GRANT, { ...query, types: [type] })).items;
  const earlier = await listModelRequests(deps, {
    since: day.since - 7 * DAY_MS,
    before: day.since,
  });
  return [
    ...findFailingTools(await listToolUses(deps, day)),
    ...findTroubledRoutes(await listModelRequests(deps, day), earlier),
    ...findGrowingQueues((await deps.waitingJobs?.()) ?? [], now),
    ...findOverholdingRules(await latest(CallJudged.type), await latest(HoldMoved.type)),
    ...toRollbackFindings((await deps.rollbacks?.(now - 7 * DAY_MS)) ?? []),
  ];
}
