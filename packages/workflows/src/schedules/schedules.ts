import type { ShelfDeps } from "@keelson/artifact-store";
import { shelfOf } from "@keelson/artifact-store";
import type { Caller } from "@keelson/core-contracts";
import { deriveId, FULL_GRANT } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import { payloadOf } from "@keelson/event-store";
import { z } from "zod";
import type { WorkflowDeps } from "../deps.js";
import { ScheduleFired } from "../events.js";
import type { BuiltIn, StoredSchedule } from "./schedule.js";
import { EVERY, localTimeZone, ScheduleKind } from "./schedule.js";

export type Schedule = StoredSchedule & {
  readonly cron: string;
  readonly timeZone: string;
  readonly id?: string;
  readonly builtIn?: BuiltIn;
};

/** Each schedule has one recurring job, which one process at a time can hold. */
export const SCHEDULE_JOB = {
  kind: "schedule.fire",
  payload: z.string(),
  maxAttempts: 3,
  concurrency: 4,
};

export const toJobId = (name: string) => deriveId("sch", name);

/** The schedules, which are artifacts. Their jobs are made again from them. */
export interface Schedules {
  list(reader?: Reader): Promise<{ all: Schedule[]; arePaused: boolean }>;
  /** The run that a schedule last started. */
  findLastRun(
    schedule: Schedule,
  ): Promise<{ run: string; since: number; time: number } | undefined>;
  /** Gives each schedule its job. */
  sync(tx: Transaction): Promise<void>;
  /** `change` is given what is stored under the name, if anything is. */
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

export function createSchedules(
  deps: ShelfDeps & Pick<WorkflowDeps, "journal" | "jobs">,
  builtIns: readonly BuiltIn[] = [],
): Schedules {
  const { database, journal, jobs } = deps;
  const shelf = shelfOf(deps, ScheduleKind);

  async function list(reader: Reader = database) {
    const stored = await shelf.active(undefined, reader);
    const findStored = (name: string) => stored.find(({ body }) => body.name === name)?.body;
    const timeZone = localTimeZone();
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
    return { all, findStored, arePaused: findStored(EVERY)?.paused === true };
  }

  async function sync(tx: Transaction): Promise<void> {
    await shelf.lock(tx);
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
        await shelf.lock(tx);
        const stored = (await list(tx)).findStored(name);
        await shelf.put(tx, caller, { ...(await change(stored, tx)), name });
        await sync(tx);
      }),
    remove: (caller, name) =>
      database.transaction(async (tx) => {
        await shelf.remove(tx, caller, name);
        await jobs.cancel(tx, toJobId(name));
      }),
  };
}
