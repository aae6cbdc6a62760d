import { Instant } from "@keelson/core-contracts";
import fc from "fast-check";
import { expect, it } from "vitest";
import { planByRules } from "./by-rules.js";
import { readTimeFilters } from "./time-filters.js";

const HOUR = 3_600_000;
const nows = fc.integer({ min: Date.UTC(2020, 0), max: Date.UTC(2035, 0) });
const zones = fc.constantFrom(
  "UTC",
  "Europe/Oslo",
  "America/New_York",
  "Asia/Kathmandu",
  "Pacific/Auckland",
);
const shown = (time, timeZone) => new Date(time).toLocaleString("sv", { timeZone });

it("takes yesterday for the whole day before today on the user's clock", async () => {
  await fc.assert(
    fc.asyncProperty(nows, zones, async (now, zone) => {
      const { periods } = await readTimeFilters("What happened yesterday?", now, zone);
      const day = new Date(Date.parse(shown(now, zone).slice(0, 10)) - 24 * HOUR)
        .toISOString()
        .slice(0, 10);

      expect(periods.map(({ since, until }) => [shown(since, zone), shown(until, zone)])).toEqual([
        [`${day} 00:00:00`, `${day} 23:59:59`],
      ]);
    }),
  );
});

it("counts the last hours back from now", async () => {
  await fc.assert(
    fc.asyncProperty(nows, zones, fc.integer({ min: 1, max: 9999 }), async (now, zone, hours) => {
      const { periods } = await readTimeFilters(`orders in the last ${hours} hours`, now, zone);

      expect(periods.map(({ since, until }) => [since, until].map(Date.parse))).toEqual([
        [now - hours * HOUR, now],
      ]);
    }),
  );
});

const PHRASES =
  `how many|orders|placed|shop|by total|the last|first|0|three|9999|months|yesterday|last night|this week|before|since|between|and|
  at 9pm|after 25:70|at 13pm|until 3:15|morning|Monday|May 5|in 1999|2026-02-30|99999 years ago|not|(|$&`.split(
    /\|\s*/,
  );
const questions = fc.array(
  fc.oneof({ arbitrary: fc.constantFrom(...PHRASES), weight: 20 }, fc.string({ unit: "grapheme" })),
  { maxLength: 8 },
);
const kinds = [{ app: "shop", type: "order.placed", fields: ["total"] }];

it("plans any question as searches of the kinds that exist, at times that can be read", async () => {
  await fc.assert(
    fc.asyncProperty(questions, nows, zones, async (words, now, timeZone) => {
      const { plan } = await planByRules({ question: words.join(" "), now, timeZone }, kinds);

      for (const { app = "shop", type = "order.placed", since, until } of plan?.searches ?? []) {
        expect([app, type]).toEqual(["shop", "order.placed"]);
        expect([since, until].filter((time) => time && !Instant.safeParse(time).success)).toEqual(
          [],
        );
      }
    }),
  );
});
