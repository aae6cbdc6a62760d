import fc from "fast-check";
import { expect, it } from "vitest";

import { Instant, resolveWallClock, toIso, toWallClock } from "./time.js";

const instant = fc.integer({ min: Date.UTC(1980, 0), max: Date.UTC(2100, 0) });
const zone = fc.constantFrom(
  "UTC",
  "Europe/Oslo",
  "America/St_Johns",
  "Asia/Kathmandu",
  "Australia/Lord_Howe",
  "Pacific/Apia",
);

it("reads the same instant however its offset is written", () => {
  const offset = fc.integer({ min: -14 * 60, max: 14 * 60 });
  const spelling = fc.tuple(
    fc.constantFrom("T", "t", " "),
    fc.constantFrom("", " "),
    fc.constantFrom("", ":"),
  );
  fc.assert(
    fc.property(instant, offset, spelling, (time, minutes, [middle, gap, colon]) => {
      const shown = toIso(time + minutes * 60_000)
        .slice(0, -1)
        .replace("T", middle);
      const digits = toIso(Math.abs(minutes) * 60_000)
        .slice(11, 16)
        .replace(":", colon);
      expect(Instant.parse(`${shown}${gap}${minutes < 0 ? "-" : "+"}${digits}`)).toBe(time);
    }),
  );
});

it("refuses a damaged time, or reads a whole number from it", () => {
  const damage = fc.string({ unit: fc.constantFrom(..."0123456789TZ:+-. "), maxLength: 3 });
  fc.assert(
    fc.property(instant, fc.nat(24), fc.nat(3), damage, (time, at, dropped, added) => {
      const read = Instant.safeParse(
        toIso(time).slice(0, at) + added + toIso(time).slice(at + dropped),
      );
      expect(!read.success || Number.isSafeInteger(read.data)).toBe(true);
    }),
  );
});

it("shows on a zone's clocks what Intl shows, and finds an instant that shows it", () => {
  fc.assert(
    fc.property(instant, zone, (time, timeZone) => {
      const shown = toWallClock(time, timeZone);
      expect(toIso(shown).slice(0, 19).replace("T", " ")).toBe(
        new Date(time).toLocaleString("sv", { timeZone }),
      );
      expect(toWallClock(resolveWallClock(shown, timeZone), timeZone)).toBe(shown);
    }),
  );
});
