import { expect, it } from "vitest";
import { definePolicy } from "../policy/policy.js";
import { isQuickToExamine } from "./is-quick-to-examine.js";

const policy = definePolicy({
  version: 1,
  tools: {
    get_order: { effect: "read" },
    send: { effect: "egress", sensitive: ["to"] },
    run: { effect: "exec", arguments: { line: { shell: { allow: ["ls"] } } } },
    save: { effect: "write", arguments: { path: { except: ["**/*.pem"] } } },
  },
});
const isQuick = (name, args, situation = {}) =>
  isQuickToExamine(policy, { name, arguments: args }, situation);

it("spares a short call of plain values the time limit", () => {
  expect(isQuick("get_order", { id: "A-1009", lines: [1, 2] })).toBe(true);
  expect(isQuick("send", { to: "kit@example.com", body: "It rains." })).toBe(true);
  expect(isQuick("unlisted", undefined)).toBe(true);
});

it.each([
  ["a long value", "get_order", { id: "a".repeat(2001) }],
  ["a long name", "get_order", { ["a".repeat(2001)]: 1 }],
  ["many values", "get_order", { ids: Array(2000).fill("") }],
  ["deep nesting", "get_order", { id: JSON.parse(`${"[".repeat(70)}${"]".repeat(70)}`) }],
  ["a glob", "get_order", { path: "~/+(*a)+(*a)b" }],
  ["an escaped glob", "get_order", { path: "file:///%2A" }],
  ["a declared command line", "run", { line: "ls" }],
  ["an unlisted tool's command line", "unlisted", { Command: "ls" }],
  ["a path that the policy's globs are matched with", "save", { path: "a.txt" }],
])("keeps the time limit for %s", (_, name, args) => {
  expect(isQuick(name, args)).toBe(false);
});

it("keeps the time limit where a skill limits the tools", () => {
  const limits = [{ tool: "get_order", patterns: ["src/**"] }];
  expect(isQuick("get_order", { path: "a" }, { limits })).toBe(false);
});
