import type { InstalledStoreDeps } from "@keelson/artifact-store";
import { createInstalledStore, defineInstalledKind } from "@keelson/artifact-store";
import { StoredCaller } from "@keelson/core-contracts";
import { z } from "zod";
import { RunBudget } from "../events.js";

/** The name under which the switch that pauses all schedules is stored. */
export const ALL_SCHEDULES = "all";

/** The artifact kind of a schedule. A built-in schedule is stored only once it has been changed. */
export const ScheduleKind = defineInstalledKind(
  "schedule",
  z.strictObject({
    name: z.string(),
    cron: z.string().optional(),
    timeZone: z.string().optional(),
    paused: z.boolean().optional(),
    work: z
      .strictObject({
        workflow: z.string(),
        project: z.string(),
        inputs: z.record(z.string(), z.unknown()),
        caller: StoredCaller,
        folder: z.string().optional(),
        budget: RunBudget,
        priority: z.int().optional(),
      })
      .optional(),
  }),
);
export type StoredSchedule = z.infer<typeof ScheduleKind.body>;

/** This is called before each step of a run, so it reads only the two schedules that it needs. */
export async function isSchedulePaused(deps: InstalledStoreDeps, name: string): Promise<boolean> {
  for (const one of [ALL_SCHEDULES, name])
    if ((await createInstalledStore(deps, ScheduleKind).findGlobal(one))?.body.paused) return true;
  return false;
}

/** A schedule that the host supplies, for upkeep that changes only the store. */
export interface BuiltInSchedule {
  readonly name: string;
  readonly description: string;
  readonly cron: string;
}

export const getLocalTimeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
