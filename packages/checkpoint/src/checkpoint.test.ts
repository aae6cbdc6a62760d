import { OWNER } from "@keelson/core-contracts";
import { definePolicy } from "@keelson/safety";
import { describe, expect, it } from "vitest";
import { createCheckpoint } from "./checkpoint.js";

const policy = definePolicy({
  version: 1,
  tools: {
    send: { effect: "egress" },
    wipe: { effect: "destructive", verdict: "deny" },
    read: { effect: "read" },
  },
});
const valid = () => ({ kind: "valid", arguments: { to: "x" } });
const invalid = () => ({ kind: "invalid_arguments", detail: "to is required." });
const broken = () => {
  throw new Error("Broken.");
};

async function judged(name, { check = valid, approve, record } = {}) {
  const recorded = [];
  const context = {
    caller: OWNER,
    record: record ?? (async (_, payload) => recorded.push(payload)),
  };
  const verdict = await createCheckpoint({ policy, tools: { check }, approve }).judge(context, {
    id: "1",
    name,
    arguments: "",
  });
  expect(recorded).toEqual([{ callId: "1", tool: name, verdict }]);
  return `${verdict.verdict} ${verdict.reason}`;
}

describe("the checkpoint", () => {
  it.each([
    ["ask effect_needs_approval", "send", {}],
    ["allow person_approved", "send", { approve: async (held) => held.arguments.to === "x" }],
    ["deny person_declined", "send", { approve: async () => false }],
    ["deny person_declined", "send", { approve: async () => "no" }],
    ["deny checkpoint_error", "send", { approve: broken }],
    ["deny checkpoint_error", "read", { check: broken }],
    ["deny unknown_tool", "read", { check: () => ({ kind: "unknown_tool" }) }],
    ["deny invalid_arguments", "send", { check: invalid, approve: async () => true }],
    ["deny rule_forbids", "wipe", { check: invalid }],
    ["deny rule_forbids", "wipe", { approve: async () => true }],
  ])("records and returns %s for %s, case %#", async (expected, name, deps) => {
    expect(await judged(name, deps)).toBe(expected);
  });

  it("allows nothing that it could not record", async () => {
    await expect(judged("read", { record: broken })).rejects.toThrow("Broken.");
  });
});
