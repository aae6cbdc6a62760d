import { SYSTEM_PROJECT } from "@keelson/core-contracts";
import { draft } from "@keelson/event-store";
import type { JobContext, JobType } from "@keelson/jobs";
import { defineJob } from "@keelson/jobs";
import type { WorkflowDeps } from "../deps.js";
import { ScheduleFired } from "../events.js";
import { findInstalledWorkflow } from "../installed.js";
import { hasEnded, startWorkflow } from "../start-workflow.js";
import { isSchedulePaused } from "./schedule.js";
import type { Schedule, Schedules } from "./schedules.js";
import { SCHEDULE_JOB, toJobId } from "./schedules.js";

/** Does a built-in schedule's work, and says in a line what it did. */
export type BuiltInScheduleRunner = (name: string, signal: AbortSignal) => Promise<string>;

/** The job that starts each schedule's work when it falls due. Register it with the scheduler. */
export function defineScheduleJob(
  deps: WorkflowDeps,
  schedules: Schedules,
  runBuiltInSchedule?: BuiltInScheduleRunner,
): JobType {
  const { database, journal, jobs } = deps;

  async function fire(
    schedule: Schedule,
    { signal, isAwaited, confirmLease }: JobContext,
  ): Promise<string> {
    const { name, id: stream, work } = schedule;
    if (await isSchedulePaused(deps, name)) return "Skipped, as it was paused.";
    if (!work || !stream) return (await runBuiltInSchedule?.(name, signal)) ?? "";

    const last = await schedules.findLastRun(schedule);
    const { since = 0 } = (await jobs.recurring()).find(({ id }) => id === toJobId(name)) ?? {};
    // The job's last worker died after it had started the run.
    if (last?.since === since && last.time > since) return `Started ${last.run}.`;
    if (last && !(await hasEnded(deps, last.run))) return `Skipped, as ${last.run} has not ended.`;

    const caller = (await deps.refresh?.(work.caller)) ?? work.caller;
    const start = {
      ...work,
      ...(await findInstalledWorkflow(deps, work.workflow, work.project)),
      schedule: name,
      isAwaited,
    };
    await confirmLease();
    return database.transaction(async (tx) => {
      const run = await startWorkflow(deps, tx, caller, start);
      const envelope = {
        project: SYSTEM_PROJECT,
        stream,
        actor: caller.entityId,
        origin: "agent",
      } as const;
      await journal.append(tx, [draft(ScheduleFired, { run, since }, envelope)]);
      return `Started ${run}.`;
    });
  }

  return defineJob({
    ...SCHEDULE_JOB,
    async run(id, context) {
      const schedule = (await schedules.list()).all.find(({ name }) => toJobId(name) === id);
      if (schedule) return { note: await fire(schedule, context) };
      await database.transaction((tx) => jobs.cancel(tx, id));
      return {};
    },
  });
}
