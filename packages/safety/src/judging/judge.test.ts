import { describe, expect, it } from "vitest";
import { definePolicy, parsePolicy } from "../policy/policy.js";
import { judge } from "./judge.js";

const verdictOn = (name, tools, granted = "all") =>
  judge(definePolicy({ version: 1, tools }), { tools: granted }, { name });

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
    expect(verdictOn("anything", { "!delete": { effect: "read" } }).verdict).toBe("deny");
  });

  it("denies what the policy allows but the caller's grant does not", () => {
    expect(verdictOn("tool", { tool: { effect: "read" } }, ["other"])).toEqual({
      verdict: "deny",
      reason: "not_granted",
    });
  });
});

describe("a policy file", () => {
  it.each([
    [
      "version: 1\ntools:\n  a: { effect: read, verdikt: deny }\n",
      /^p\.yaml:3: tools\.a\.verdikt is not a known field/,
    ],
    [
      "version: 1\ntools:\n  a:\n    effect: delete\n",
      /^p\.yaml:4: tools\.a\.effect must be one of read, write/,
    ],
    ["version: 2\n", /^p\.yaml:1: version must be 1/],
  ])("is refused whole for the mistake in %j", (text, message) => {
    expect(() => parsePolicy(text, "p.yaml")).toThrow(message);
  });
});
