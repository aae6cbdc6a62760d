import fc from "fast-check";
import { expect, it } from "vitest";

import { Cron, findNextCronTime } from "./cron.js";

const HOUR = 3_600_000;
/** Around each change of the clocks in 2026, in the zones below. */
const nearChange = fc
  .tuple(
    fc.constantFrom("03-08", "03-29", "04-05", "10-04", "10-25", "11-01"),
    fc.integer({ min: -26 * 4, max: 26 * 4 }),
  )
  .map(([day, quarters]) => Date.parse(`2026-${day}`) + (quarters * HOUR) / 4);
const zone = fc.constantFrom("Europe/Oslo", "America/New_York", "Australia/Lord_Howe");

it("names a later time, within a day and the clocks' change, for a daily or an hourly pattern", () => {
  const hour = fc.constantFrom("*", 0, 1, 2, 3, 23);
  fc.assert(
    fc.property(
      fc.constantFrom(0, 15, 30, "*/20"),
      hour,
      zone,
      nearChange,
      (minute, hour, timeZone, time) => {
        const next = findNextCronTime(`${minute} ${hour} * * *`, timeZone, time);
        expect(next).toBeGreaterThan(time);
        expect(next - time).toBeLessThanOrEqual(hour === "*" ? 2 * HOUR : 25 * HOUR);
      },
    ),
  );
});

it("accepts only patterns that have a next time", () => {
  const field = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom("*", "1", "2", "*/7") },
    fc.constantFrom(
      "31",
      "0",
      "L",
      "5L",
      "1#5",
      "15W",
      "?",
      "5-1",
      "*/0",
      "mon",
      "feb",
      "1,",
      "-",
      "+1",
    ),
  );
  const pattern = fc.oneof(
    fc.array(field, { minLength: 5, maxLength: 5 }).map((fields) => fields.join(" ")),
    fc.constantFrom("@daily", "@reboot", "@never"),
  );
  fc.assert(
    fc.property(pattern, (cron) => {
      const { success } = Cron.safeParse(cron);
      expect(!success || findNextCronTime(cron, "UTC", Date.UTC(2026, 0)) > Date.UTC(2026, 0)).toBe(
        true,
      );
    }),
  );
});
