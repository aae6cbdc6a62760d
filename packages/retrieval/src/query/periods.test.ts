import { expect, it } from "vitest";
import { readPeriods } from "./periods.js";

/** A Wednesday in UTC, and already Thursday in Auckland. */
const NOW = Date.parse("2026-03-18T15:00:00Z");

async function periodsOf(query, zone = "UTC") {
  const { periods } = await readPeriods(query, { now: NOW, timeZone: zone });
  return periods.map(({ from, to }) =>
    [from, to]
      .map((time) => new Date(time).toISOString().replace(/(T00)?:00:00.000Z/, ""))
      .join(" "),
  );
}

it.each([
  ["what broke yesterday?", "2026-03-17 2026-03-18"],
  ["the call on 3 February 2025", "2025-02-03 2025-02-04"],
  ["notes of 2026-01-05", "2026-01-05 2026-01-06"],
  ["what did we plan on Friday?", "2026-03-13 2026-03-14"],
  ["last weekend", "2026-03-14 2026-03-16"],
  ["last week", "2026-03-08 2026-03-16"],
  ["two weeks ago", "2026-03-01 2026-03-08"],
  ["in the past 3 days", "2026-03-15 2026-03-19T15"],
  ["between March 1 and March 5", "2026-03-01 2026-03-06"],
  ["before March 2026", "2025-03-01 2026-03-01"],
  ["since June 2025", "2025-06-01 2026-03-19T15"],
  ["the day before yesterday", "2026-03-16 2026-03-17"],
  ["this morning", "2026-03-18 2026-03-19"],
  ["last night", "2026-03-17 2026-03-18"],
  ["last month", "2026-02-01 2026-03-01"],
  ["the trip in June", "2025-06-01 2025-07-01"],
  ["what we shipped in 2024", "2024-01-01 2025-01-01"],
])("reads %j as %s", async (query, period) => {
  expect(await periodsOf(query)).toEqual([period]);
});

it("takes a day in the user's zone, also across a change of clocks", async () => {
  expect(await periodsOf("yesterday", "Pacific/Auckland")).toEqual(["2026-03-17T11 2026-03-18T11"]);
  expect(await periodsOf("on 8 March", "America/New_York")).toEqual([
    "2026-03-08T05 2026-03-09T04",
  ]);
});

it.each([
  "may I deploy?",
  "retry for two weeks",
  "port 2024",
  "how many days ago was it?",
  "next Friday",
])("finds no period in %j", async (query) => {
  expect(await periodsOf(query)).toEqual([]);
});
