import { expect, it } from "vitest";
import { definePolicy } from "../policy/policy.js";
import { judge, judgeTool } from "./judge.js";

const createPolicy = (entry) =>
  definePolicy({ version: 1, tools: { refund: { effect: "write", ...entry } } });
const findReason = (entry, args) =>
  judge(createPolicy(entry), { name: "refund", arguments: args }).reason;

it.each([
  ["order", { order: 0 }, true],
  ["order", { order: false }, true],
  ["order", {}, false],
  ["order", { order: null }, false],
  ["order", { order: " " }, false],
  ["order", { order: [] }, false],
  ["order", { order: {} }, false],
  ["order", { Order: "A-1" }, false],
  ["items.sku", { items: [{ sku: "a" }, { sku: "b" }] }, true],
  ["items.sku", { items: [{ sku: "a" }, { count: 2 }] }, false],
  ["items.sku", { items: "sku" }, false],
])("requires %s of %j: %s", (required, args, isPresent) => {
  expect(findReason({ required }, args)).toBe(isPresent ? "rule_allows" : "argument_missing");
});

it("still offers a tool with a required argument, and still holds a risky one", () => {
  expect(judgeTool(createPolicy({ required: "order" }), "refund").verdict).toBe("allow");
  expect(findReason({ effect: "destructive", required: "order" }, { order: 1 })).toBe(
    "effect_needs_approval",
  );
});

it.each([
  [{ amount: "12.50" }, "rule_allows"],
  [{}, "argument_missing"],
  [{ amount: -5 }, "out_of_bounds"],
  [{ amount: [5, -5] }, "out_of_bounds"],
  [{ amount: "1,000" }, "out_of_bounds"],
  [{ amount: "all" }, "out_of_bounds"],
])("adds up only an amount that is a plain number, given %j", (args, reason) => {
  expect(findReason({ caps: { sum: "amount", max: 100 } }, args)).toBe(reason);
});

it("refuses two caps that would share one count", () => {
  const caps = [5, 9].map((max) => ({ sum: "amount", max }));
  expect(() => createPolicy({ caps })).toThrow(/two caps on the same sum and time/);
});
