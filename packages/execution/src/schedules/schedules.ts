import {
  type Caller,
  FULL_GRANT,
  SYSTEM_PROJECT,
  stableId,
} from "@keelson/core-contracts/internal";
import type { Reader, Transaction } from "@keelson/database";
import { draft, payloadOf } from "@keelson/event-store";
import { defineJob, type JobContext, type Jobs } from "@keelson/jobs";
import { z } from "zod";
import { ScheduleFired } from "../events.js";
import { shelfOf } from "../installed/shelf.js";
import type { AgentDeps } from "../loop/deps.js";
import { installedWorkflow } from "../workflows/installed.js";
import { hasEnded, startWorkflow } from "../workflows/start.js";
import {
  type BuiltIn,
  EVERY,
  localTimeZone,
  ScheduleKind,
  type StoredSchedule,
} from "./schedule.js";

export type Schedule = StoredSchedule & {
  readonly cron: string;
  readonly timeZone: string;
  readonly id?: string;
  readonly builtIn?: BuiltIn;
};

export const jobIdOf = (name: string) => stableId("sch", name);

/** Schedules are artifacts. Each has one recurring job, which is made again from them, and which one process at a time can hold. */
export function createSchedules(
  deps: () => AgentDeps,
  jobs: () => Jobs,
  builtIns: readonly BuiltIn[],
) {
  const shelf = () => shelfOf(deps(), ScheduleKind);

  async function read(reader: Reader = deps().database) {
    const stored = await shelf().active(undefined, reader);
    const bodyOf = (name: string) => stored.find(({ body }) => body.name === name)?.body;
    const timeZone = localTimeZone();
    const all: Schedule[] = [
      ...builtIns.map((builtIn) => ({
        name: builtIn.name,
        cron: builtIn.cron,
        timeZone,
        builtIn,
        ...bodyOf(builtIn.name),
      })),
      ...stored.flatMap(({ id, body }) =>
        body.work && body.cron ? { timeZone, ...body, id, cron: body.cron } : [],
      ),
    ];
    return { all, bodyOf, arePaused: bodyOf(EVERY)?.paused === true };
  }

  /** Asked before each step of a run, so it reads only the two that it needs. */
  async function isPaused(name: string): Promise<boolean> {
    for (const one of [EVERY, name]) if ((await shelf().current(one))?.body.paused) return true;
    return false;
  }

  async function lastRunOf({ id }: Schedule) {
    if (!id) return undefined;
    const { journal, database } = deps();
    const fired = { stream: id, types: [ScheduleFired.type], order: "newest", limit: 1 } as const;
    const [last] = (await journal.query(database, FULL_GRANT, fired)).items;
    const payload = payloadOf(ScheduleFired, last);
    return last && payload && { ...payload, time: last.time };
  }

  async function fire(
    schedule: Schedule,
    { signal, isAwaited, confirmLease }: JobContext,
  ): Promise<string> {
    const { name, id: stream, work, builtIn } = schedule;
    if (await isPaused(name)) return "Skipped, as it was paused.";
    if (!work || !stream) return (await builtIn?.run(signal)) ?? "";

    const last = await lastRunOf(schedule);
    const { since = 0 } = (await jobs().recurring()).find(({ id }) => id === jobIdOf(name)) ?? {};
    // The job's last worker died after it had started the run.
    if (last?.since === since && last.time > since) return `Started ${last.run}.`;
    if (last && !(await hasEnded(deps(), last.run)))
      return `Skipped, as ${last.run} has not ended.`;

    const { database, journal, workflows } = deps();
    const caller = await workflows.refresh(work.caller);
    const start = {
      ...work,
      ...(await installedWorkflow(deps(), work.workflow, work.project)),
      schedule: name,
      isAwaited,
    };
    await confirmLease();
    return database.transaction(async (tx) => {
      const run = await startWorkflow(deps(), tx, caller, start);
      await journal.append(tx, [
        draft(
          ScheduleFired,
          { run, since },
          { project: SYSTEM_PROJECT, stream, actor: caller.entityId, origin: "agent" },
        ),
      ]);
      return `Started ${run}.`;
    });
  }

  const job = defineJob({
    kind: "schedule.fire",
    payload: z.string(),
    maxAttempts: 3,
    concurrency: 4,
    async run(id, context) {
      const schedule = (await read()).all.find(({ name }) => jobIdOf(name) === id);
      if (schedule) return { note: await fire(schedule, context) };
      await deps().database.transaction((tx) => jobs().cancel(tx, id));
      return {};
    },
  });

  /** Gives each schedule its job. */
  async function sync(tx: Transaction): Promise<void> {
    await shelf().lock(tx);
    for (const { name, cron, timeZone, id: subject } of (await read(tx)).all)
      await jobs().recur(tx, job, jobIdOf(name), { id: jobIdOf(name), cron, timeZone, subject });
  }

  return {
    job,
    read,
    isPaused,
    lastRunOf,
    sync,

    /** `change` is given what is stored under the name, if anything is. */
    change: (
      caller: Caller,
      name: string,
      change: (
        stored: StoredSchedule | undefined,
        tx: Transaction,
      ) => Promise<Omit<StoredSchedule, "name">>,
    ) =>
      deps().database.transaction(async (tx) => {
        await shelf().lock(tx);
        const stored = (await read(tx)).bodyOf(name);
        await shelf().put(tx, caller, { ...(await change(stored, tx)), name });
        await sync(tx);
      }),

    remove: (caller: Caller, name: string) =>
      deps().database.transaction(async (tx) => {
        await shelf().remove(tx, caller, name);
        await jobs().cancel(tx, jobIdOf(name));
      }),
  };
}
export type Schedules = ReturnType<typeof createSchedules>;
