import { getErrorMessage } from "@keelson/core-contracts";
import { Cron as Pattern } from "croner";
import { z } from "zod";

/**
 * Returns the pattern's first time after `time`. When clocks change, a skipped time runs late, and
 * a repeated time runs once.
 */
export const findNextCronTime = (cron: string, timeZone: string, time: number) =>
  new Pattern(cron, { timezone: timeZone, mode: "5-part" }).nextRun(new Date(time))?.getTime();

const FORM = 'must be five cron fields, such as "0 7 * * 1-5", or a word such as @daily';

/** A cron pattern of five fields, such as `0 7 * * 1-5`, or a word such as `@daily`. */
export const Cron = z
  .string()
  .trim()
  .max(200)
  .superRefine((cron, context) => {
    const refuse = (message: string) => context.addIssue({ code: "custom", message });
    // Croner would read a pattern with a colon as a single date, and extra fields as seconds and years.
    if (cron.includes(":") || !/^(@\w+|\S+(\s+\S+){4})$/.test(cron)) return refuse(FORM);
    try {
      if (findNextCronTime(cron, "UTC", 0) === undefined) refuse("names a day that never comes");
    } catch (error) {
      refuse(`${FORM} (${getErrorMessage(error).replace(/^CronPattern: |\.$/g, "")})`);
    }
  });
