import type { InstalledStoreDeps } from "@keelson/artifact-store";
import { createInstalledStore } from "@keelson/artifact-store";
import type { Caller } from "@keelson/core-contracts";
import { deriveId, FULL_GRANT } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import { payloadOf } from "@keelson/event-store";
import { z } from "zod";
import type { WorkflowDeps } from "../deps.js";
import { ScheduleFired } from "../events.js";
import type { BuiltInSchedule, StoredSchedule } from "./schedule.js";
import { ALL_SCHEDULES, getLocalTimeZone, ScheduleKind } from "./schedule.js";

export type Schedule = StoredSchedule & {
  readonly cron: string;
  readonly timeZone: string;
  readonly id?: string;
  readonly builtIn?: BuiltInSchedule;
};

/** Each schedule has one recurring job, which one process at a time can hold. */
export const SCHEDULE_JOB = {
  kind: "schedule.fire",
  payload: z.string(),
  maxAttempts: 3,
  concurrency: 4,
};

export const toJobId = (name: string) => deriveId("sch", name);

/** The stored schedules. Each is an artifact, from which its recurring job can be rebuilt. */
export interface Schedules {
  list(reader?: Reader): Promise<{ all: Schedule[]; arePaused: boolean }>;
  /** The run that a schedule last started. */
  findLastRun(
    schedule: Schedule,
  ): Promise<{ run: string; since: number; time: number } | undefined>;
  /** Gives each schedule its job. */
  sync(tx: Transaction): Promise<void>;
  /** Stores what `change` returns, given the schedule that is stored under the name, if any. */
  change(
    caller: Caller,
    name: string,
    change: (
      stored: StoredSchedule | undefined,
      tx: Transaction,
    ) => Promise<Omit<StoredSchedule, "name">>,
  ): Promise<void>;
  remove(caller: Caller, name: string): Promise<void>;
}

/** Creates the store of schedules. Call `sync` at start-up, so that the built-in ones get their jobs. */
export function createSchedules(
  deps: InstalledStoreDeps & Pick<WorkflowDeps, "journal" | "jobs">,
  builtIns: readonly BuiltInSchedule[] = [],
): Schedules {
  const { database, journal, jobs } = deps;
  const store = createInstalledStore(deps, ScheduleKind);

  async function list(reader: Reader = database) {
    const stored = await store.listActive(undefined, reader);
    const findStored = (name: string) => stored.find(({ body }) => body.name === name)?.body;
    const timeZone = getLocalTimeZone();
    const all: Schedule[] = [
      ...builtIns.map((builtIn) => ({
        name: builtIn.name,
        cron: builtIn.cron,
        timeZone,
        builtIn,
        ...findStored(builtIn.name),
      })),
      ...stored.flatMap(({ id, body }) =>
        body.work && body.cron ? { timeZone, ...body, id, cron: body.cron } : [],
      ),
    ];
    return { all, findStored, arePaused: findStored(ALL_SCHEDULES)?.paused === true };
  }

  async function sync(tx: Transaction): Promise<void> {
    await store.lock(tx);
    for (const { name, cron, timeZone, id: subject } of (await list(tx)).all)
      await jobs.recur(tx, SCHEDULE_JOB, toJobId(name), {
        id: toJobId(name),
        cron,
        timeZone,
        subject,
      });
  }

  return {
    list,
    sync,
    async findLastRun({ id }) {
      if (!id) return undefined;
      const fired = { stream: id, types: [ScheduleFired.type], order: "newest", limit: 1 } as const;
      const [last] = (await journal.query(database, FULL_GRANT, fired)).items;
      const payload = payloadOf(ScheduleFired, last);
      return last && payload && { ...payload, time: last.time };
    },
    change: (caller, name, change) =>
      database.transaction(async (tx) => {
        await store.lock(tx);
        const stored = (await list(tx)).findStored(name);
        await store.put(tx, caller, { ...(await change(stored, tx)), name });
        await sync(tx);
      }),
    remove: (caller, name) =>
      database.transaction(async (tx) => {
        await store.remove(tx, caller, name);
        await jobs.cancel(tx, toJobId(name));
      }),
  };
}
