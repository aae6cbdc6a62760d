import fc from "fast-check";
import { expect, it } from "vitest";

import { readPeriods } from "./periods.js";

const date = fc.oneof(
  fc.constantFrom(
    "yesterday",
    "today",
    "last night",
    "last week",
    "this week",
    "last weekend",
    "Friday",
    "next Friday",
    "May",
    "3 March",
    "29 February",
    "December 2019",
    "2024-02-29",
    "1/2/03",
    "in 2021",
    "in 2099",
    "31 December 9999",
  ),
  fc
    .tuple(
      fc.constantFrom(0, 2, 400, 300_000, 99_999_999_999),
      fc.constantFrom("hours", "days", "weeks", "months", "years"),
      fc.boolean(),
    )
    .map(([count, unit, isAgo]) => (isAgo ? `${count} ${unit} ago` : `the last ${count} ${unit}`)),
);
const lead = fc.constantFrom(
  "",
  "between ",
  "and ",
  "to ",
  "since ",
  "before ",
  "after ",
  "the day before ",
  "the week after ",
);
const query = fc
  .array(fc.tuple(lead, date), { minLength: 1, maxLength: 2 })
  .map((parts) => `What happened ${parts.map((part) => part.join("")).join(" ")}?`);
const now = fc.integer({ min: Date.UTC(2020, 0), max: Date.UTC(2030, 0) });
const zone = fc.constantFrom("UTC", "America/Los_Angeles", "Pacific/Auckland");

it("gives only periods that quote the query, at times that can be written down", async () => {
  await fc.assert(
    fc.asyncProperty(query, now, zone, async (asked, now, timeZone) => {
      for (const { text, from, to } of (await readPeriods(asked, { now, timeZone })).periods) {
        for (const part of text.split(" and ")) expect(asked).toContain(part);
        expect([new Date(from).getTime(), new Date(to).getTime()]).not.toContain(Number.NaN);
      }
    }),
  );
});
