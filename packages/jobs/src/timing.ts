import type { Clock } from "@keelson/core-contracts";
import type { Database, Reader } from "@keelson/database";
import { findNextCronTime } from "./cron.js";
import type { JobRow, Tables } from "./tables.js";

/** The last time that a `Date` can hold. */
const NEVER = 8.64e15;
/** Clocks that differ by less are taken to agree. */
const DRIFT_MS = 60_000;
/**
 * A recurring job is not replanned when the clock steps back by less than this, so that it does not
 * run twice for one time.
 */
const CORRECTION_MS = 3 * 3_600_000;

type Timing = Pick<JobRow, "due_at" | "counted_from">;

/** Due after a wait. The wait keeps its length if the clock is set back. */
export const scheduleAfterWait = (waitMs: number, now: number): Timing => ({
  due_at: now + waitMs,
  counted_from: now,
});

/** Due at a fixed time, whatever the clock does. A time that is past or within a minute counts as a wait from now. */
export const scheduleAtTime = (time: number, now: number): Timing => ({
  due_at: Math.ceil(Math.min(time, NEVER)),
  counted_from: time <= now + DRIFT_MS ? now : null,
});

export const scheduleNextCronRun = (cron: string, timeZone: string, now: number): Timing => ({
  due_at: findNextCronTime(cron, timeZone, now) ?? NEVER,
  counted_from: now,
});

/** After the clock is set back, recomputes each due time that was counted from what is now the future. */
export async function rescheduleAfterClockChange(database: Database, now: Clock): Promise<void> {
  const selectStranded = (reader: Reader, time: number) =>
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
  if (!(await selectStranded(database, now()).limit(1).executeTakeFirst())) return;

  await database.transaction(async (tx) => {
    const time = now();
    const jobs = await selectStranded(tx, time)
      .modifyEnd(tx.dialect.rowLocks.exclusiveOrSkip)
      .execute();
    for (const { id, cron, time_zone, attempts, woken, due_at, counted_from } of jobs) {
      const timing =
        cron && time_zone && attempts === 0 && !woken
          ? scheduleNextCronRun(cron, time_zone, time)
          : scheduleAfterWait(due_at - (counted_from ?? time), time);
      await tx.tables<Tables>().updateTable("jobs").set(timing).where("id", "=", id).execute();
    }
  });
}
