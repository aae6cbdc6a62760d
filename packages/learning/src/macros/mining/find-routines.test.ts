import { definePolicy } from "@keelson/safety";
import { expect, it } from "vitest";
import { findRoutines } from "./find-routines.js";

const runs = Array.from({ length: 9 }, (_, n) => ({
  task: `Where are the orders of c${n}?`,
  calls: [
    { name: "get_customer", arguments: { id: `c${n}` }, result: { orders: [`a${n}`, `b${n}`] } },
    ...["a", "b"].map((order) => ({
      name: "get_order",
      arguments: { id: order + n },
      result: "Sent.",
    })),
  ],
}));
const under = (tools) => ({ policy: definePolicy({ version: 1, tools }) });

it("finds a routine with no store, and measures it on the runs that it held out", async () => {
  expect(await findRoutines(runs, under({ "get_*": { effect: "read" } }))).toMatchObject([
    {
      after: "get_customer",
      steps: [expect.stringContaining("get_order")],
      savings: { runs: 3, callsMade: 6, extraCalls: 0 },
    },
  ]);
});

it("finds none in too few runs, or for a tool that the policy does not list", async () => {
  expect(await findRoutines(runs.slice(0, 2), under({ "get_*": { effect: "read" } }))).toEqual([]);
  expect(await findRoutines(runs, under({ get_customer: { effect: "read" } }))).toEqual([]);
});
