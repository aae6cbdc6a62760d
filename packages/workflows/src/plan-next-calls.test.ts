import { expect, it } from "vitest";
import { planNextCalls } from "./plan-next-calls.js";

const call = (name, more = {}) => ({ call: name, ...more });
const plan = (steps, answers = {}, maxCalls = 10) =>
  planNextCalls(steps, {}, ({ name }) => answers[name], maxCalls);

it("stops a list at its first unanswered call, and goes on with other branches", () => {
  const each = { forEach: "list.json", steps: [call("get", { with: { n: "${{ item }}" } })] };
  const steps = [call("list", { id: "list" }), { parallel: [each, call("other")] }, call("last")];

  expect(plan(steps).wanted).toMatchObject([{ name: "list" }]);
  expect(plan(steps, { list: { json: [1, 2] } }).wanted).toMatchObject([
    { arguments: { n: 1 } },
    { arguments: { n: 2 } },
    { name: "other" },
  ]);
});

it("does not take an earlier answer for a call that needs approval", () => {
  expect(
    plan([{ approval: "Pay?" }, call("pay")], { pay: { text: "Paid." } }).wanted,
  ).toMatchObject([{ name: "pay", needsApproval: true }]);
});

it.each([
  ["A result has no list where one was expected.", { forEach: "'secret'", steps: [call("a")] }],
  ["A result lacks a value that was expected.", call("a", { with: { n: "${{ missing }}" } })],
  ["A loop has not ended after 2 rounds.", { repeat: 2, until: "`false`", steps: [call("a")] }],
  ["It would take over 10 calls.", { repeat: 20, until: "`false`", steps: [call("a")] }],
  ["A race step can only be run.", { race: [call("a")] }],
])("wants nothing after a mismatch: %s", (mismatch, step) => {
  expect(plan([{ parallel: [call("b"), step] }], { a: { text: "" } })).toEqual({
    wanted: [],
    mismatch,
  });
});
