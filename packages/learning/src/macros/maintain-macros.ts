import { FULL_GRANT } from "@keelson/core-contracts";
import { SYSTEM_CALLER } from "@keelson/memory";
import { OutcomeReported, queryAllEvents } from "@keelson/runs";
import type { LearningDeps } from "../deps.js";
import { readEnvironment } from "./demoting/changes.js";
import { reviewMacros } from "./demoting/review.js";
import { mineMacros } from "./mining/mine.js";
import { readStoredMacros } from "./stored.js";

/**
 * How far back to look for outcomes. It is well over the daily schedule's interval, for a machine
 * that is off at weekends.
 */
const LATELY_MS = 7 * 86_400_000;

/**
 * The daily upkeep: mines each project with a recently reported outcome, and reviews the macros of
 * the others for demotion.
 */
export async function maintainMacros(deps: LearningDeps, signal?: AbortSignal) {
  const reported = new Set<string>();
  const query = { types: [OutcomeReported.type], since: deps.now() - LATELY_MS };
  for await (const { project } of queryAllEvents(deps.journal, deps.database, FULL_GRANT, query))
    reported.add(project);

  const counts = { validated: 0, demoted: 0 };
  for (const project of reported) {
    const { saved, demoted } = await mineMacros(deps, SYSTEM_CALLER, { project, signal });
    counts.validated += saved.length;
    counts.demoted += demoted.length;
  }
  const valid = (await readStoredMacros(deps)).filter(({ body }) => !body.demotion);
  for (const project of new Set(valid.map((macro) => macro.project))) {
    if (reported.has(project)) continue;
    const environment = await readEnvironment(deps, "all");
    counts.demoted += (
      await reviewMacros(deps, environment, SYSTEM_CALLER.entityId, { project, signal })
    ).length;
  }
  return counts;
}
