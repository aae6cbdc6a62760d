import { expect, it } from "vitest";
import { readTimeFilters } from "./time-filters.js";

/** A Wednesday. Oslo is an hour ahead of UTC. */
const now = Date.parse("2026-03-18T15:00:00Z");
const read = async (phrase: string) =>
  (await readTimeFilters(`How many orders ${phrase}?`, now, "Europe/Oslo")).periods;

it.each([
  ["this week", "2026-03-15T23:00:00.000Z", "2026-03-18T22:59:59.999Z"],
  ["since this week", "2026-03-15T23:00:00.000Z", "2026-03-18T22:59:59.999Z"],
  ["since last week", "2026-03-08T23:00:00.000Z", "2026-03-18T22:59:59.999Z"],
  ["before this week", undefined, "2026-03-15T22:59:59.999Z"],
])("starts the week on Monday in %j", async (phrase, since, until) => {
  expect(await read(phrase)).toEqual([{ since, until }]);
});

it.each(["before the 3rd of March", "before March 3"])("gives %j no start", async (phrase) => {
  expect(await read(phrase)).toEqual([{ since: undefined, until: "2026-03-02T22:59:59.999Z" }]);
});

it("keeps the start of the day before a date", async () => {
  expect(await read("the day before the 3rd of March")).toEqual([
    { since: "2026-03-01T23:00:00.000Z", until: "2026-03-02T22:59:59.999Z" },
  ]);
});
