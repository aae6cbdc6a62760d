import { describe, expect, it } from "vitest";
import { definePolicy } from "../policy/policy.js";
import { judge } from "./judge.js";

const verdictOn = (name, tools, granted = "all") =>
  judge(definePolicy({ version: 1, tools }), { name }, { grant: { tools: granted } });

describe("judge", () => {
  it.each(["other", "constructor", "__proto__", "read_file2", "READ_FILE"])(
    "denies %s, which is not listed",
    (name) => {
      expect(verdictOn(name, { read_file: { effect: "read" } })).toEqual({
        verdict: "deny",
        reason: "no_rule_matches",
      });
    },
  );

  it.each([
    ["read", "allow"],
    ["write", "allow"],
    ["egress", "ask"],
    ["destructive", "ask"],
    ["exec", "ask"],
  ])("gives a %s tool with no verdict of its own: %s", (effect, verdict) => {
    expect(verdictOn("tool", { tool: { effect } }).verdict).toBe(verdict);
    expect(verdictOn("tool", { tool: { effect, verdict: "allow" } }).verdict).toBe("allow");
  });

  it("lets the strictest matching rule decide, in whatever order they stand", () => {
    const rules = [
      ["*", { effect: "read" }],
      ["delete_*", { effect: "destructive", verdict: "deny" }],
      ["delete_draft", { effect: "write", verdict: "ask" }],
    ];
    for (const order of [rules, rules.toReversed()]) {
      expect(verdictOn("delete_draft", Object.fromEntries(order))).toEqual({
        verdict: "deny",
        reason: "rule_forbids",
        rule: "delete_*",
      });
    }
  });

  it("does not read a leading ! as every other tool", () => {
    expect(() => verdictOn("anything", { "!delete": { effect: "read" } })).toThrow(/negated/);
  });

  it("denies what the policy allows but the caller's grant does not", () => {
    expect(verdictOn("tool", { tool: { effect: "read" } }, ["other"])).toEqual({
      verdict: "deny",
      reason: "not_granted",
    });
  });
});
