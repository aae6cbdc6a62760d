import type { Clock } from "@keelson/core-contracts/internal";
import type { Database, Reader } from "@keelson/database";
import { nextTime } from "./cron.js";
import type { JobRow, Tables } from "./tables.js";

/** The last time that a `Date` can hold. */
const NEVER = 8.64e15;
/** Clocks that differ by less are taken to agree. */
const DRIFT_MS = 60_000;
/** A recurring job sits out a smaller step back, so that the time it last ran at does not come twice. */
const CORRECTION_MS = 3 * 3_600_000;

type Timing = Pick<JobRow, "due_at" | "counted_from">;

/** After a wait, which keeps its length if the clock is set back. */
export const dueIn = (waitMs: number, now: number): Timing => ({
  due_at: now + waitMs,
  counted_from: now,
});

/** At a time that someone named, which stands whatever the clock does. One that is at hand means at once. */
export const dueAt = (time: number, now: number): Timing => ({
  due_at: Math.ceil(Math.min(time, NEVER)),
  counted_from: time <= now + DRIFT_MS ? now : null,
});

export const dueNext = (cron: string, timeZone: string, now: number): Timing => ({
  due_at: nextTime(cron, timeZone, now) ?? NEVER,
  counted_from: now,
});

/** Counts again from now whatever was counted from a time that has not come yet. */
export async function followClockBack(database: Database, now: Clock): Promise<void> {
  const stranded = (reader: Reader, time: number) =>
    reader
      .tables<Tables>()
      .selectFrom("jobs")
      .selectAll()
      .where("counted_from", ">", time + DRIFT_MS)
      .where(({ or, eb }) =>
        or([
          eb("cron", "is", null),
          eb("attempts", ">", 0),
          eb("woken", "=", 1),
          eb("counted_from", ">", time + CORRECTION_MS),
        ]),
      );
  if (!(await stranded(database, now()).limit(1).executeTakeFirst())) return;

  await database.transaction(async (tx) => {
    const time = now();
    const jobs = await stranded(tx, time).modifyEnd(tx.dialect.rowLocks.exclusiveOrSkip).execute();
    for (const { id, cron, time_zone, attempts, woken, due_at, counted_from } of jobs) {
      const timing =
        cron && time_zone && attempts === 0 && !woken
          ? dueNext(cron, time_zone, time)
          : dueIn(due_at - (counted_from ?? time), time);
      await tx.tables<Tables>().updateTable("jobs").set(timing).where("id", "=", id).execute();
    }
  });
}
