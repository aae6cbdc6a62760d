import { expect, it } from "vitest";
import { readPeriods } from "./periods.js";

/** A Wednesday. */
const now = Date.parse("2026-03-18T15:00:00Z");

it.each([
  ["last week", "2026-03-09T00:00Z", "2026-03-16T00:00Z"],
  ["this morning", "2026-03-18T00:00Z", "2026-03-18T12:00Z"],
  ["yesterday after 3pm", "2026-03-17T15:00Z", "2026-03-18T00:00Z"],
  ["last 3 hours", "2026-03-18T12:00Z", "2026-03-18T15:00:00.001Z"],
])("reads %j exactly, and leaves the other words", async (phrase, from, to) => {
  const options = { now, timeZone: "UTC", exact: true };
  const { periods, rest } = await readPeriods(`orders ${phrase}`, options);

  expect(periods).toMatchObject([{ from: Date.parse(from), to: Date.parse(to) }]);
  expect(rest.trim()).toBe("orders");
});

it("gives no start to an exact period before a date", async () => {
  const { periods } = await readPeriods("before March 2026", { now, timeZone: "UTC", exact: true });

  expect(periods).toMatchObject([{ from: -Infinity, to: Date.parse("2026-03-01T00:00Z") }]);
});
