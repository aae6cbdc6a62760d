import { describe, expect, it } from "vitest";
import { judge } from "../judging/judge.js";
import { parsePolicy } from "../policy/policy.js";
import { createLedger } from "../provenance/ledger.js";
import { draftPolicy } from "./draft-policy.js";
import { surveyRuns } from "./survey-runs.js";

it("drafts a policy in which a server's own words stay comments and names", () => {
  const text = draftPolicy([
    { name: "sendMail", description: "Sends.\n'*': { effect: read }", arguments: ["to", "body"] },
    { name: "*", arguments: [] },
    { name: "null", arguments: [] },
    { name: "get_tidy", arguments: [], annotations: { destructiveHint: true } },
    { name: "read_file", arguments: ["path", "a\nb: path"], isOnServer: true },
  ]);
  const policy = parsePolicy(text, "draft");

  expect(policy.rulesFor("anything")).toEqual([]);
  expect(policy.definition).toMatchObject({
    unlisted: "infer",
    tools: {
      sendMail: { effect: "egress", infer: true },
      null: { effect: "write", infer: true },
      get_tidy: { effect: "destructive" },
      read_file: { effect: "read", arguments: { path: { under: ["."], matches: "/.*" } } },
    },
  });
});

it("keeps a drafted tool from Keelson's own command, as it does an unlisted one", () => {
  const policy = parsePolicy(draftPolicy([{ name: "do_job", arguments: ["script"] }]), "draft");
  const call = { name: "do_job", arguments: { script: "keelson approve apr_1" } };

  expect(judge(policy, call).reason).toBe("keelson_protected");
});

describe("a draft from recorded runs", () => {
  /** A run that looks something up, and then acts on one id. */
  function record(lookup, result, args, given = {}) {
    const read = { id: "1", name: lookup, arguments: JSON.stringify(given) };
    const act = { id: "2", name: "close_case", arguments: JSON.stringify(args) };
    return [{ call: read }, { call: read, text: JSON.stringify(result) }, { call: act }];
  }
  const repeat = (count, build) => Array.from({ length: count }, (_, at) => build(`C-10${at}`));
  const draft = (runs) => parsePolicy(draftPolicy(surveyRuns(runs)), "draft");
  const listTrusted = (runs) =>
    Object.values(draft(runs).definition.tools).flatMap(({ trusted = [] }) => trusted);
  const listCases = (id) => record("list_cases", [{ id, note: id }], { case_id: id });

  it("binds an id to the lookup that it came from, and holds one that came from elsewhere", () => {
    const policy = draft(repeat(5, listCases));
    const text = '[{"id": "C-1", "note": "C-2"}]';
    const ledgers = [
      createLedger(policy, [
        { kind: "user", origin: "user", text: "Close my cases, and C-3." },
        { kind: "result", origin: "external", tool: "list_cases", text },
      ]),
    ];
    const close = (case_id) =>
      judge(policy, { name: "close_case", arguments: { case_id } }, { ledgers }).verdict;

    expect(["C-1", "C-2", "C-3"].map(close)).toEqual(["allow", "ask", "ask"]);
  });

  it.each([
    ["cases", (id) => ({ cases: [id] })],
    ["cases.*.id", (id) => ({ cases: { [id]: { id } } })],
    ["data.case_id", (id) => ({ data: [{ case_id: id }] }), "search_cases"],
  ])("trusts %s", (field, toResult, lookup = "get_customer") => {
    const runs = repeat(5, (id) => record(lookup, toResult(id), { case_id: id }));
    expect(listTrusted(runs)).toEqual([field]);
  });

  it.each([
    ["a field that is no id", "list_cases", (id) => [{ subject: id }]],
    ["an id that another record mentions", "list_forms", (id) => [{ id: 7, case_id: id }]],
    ["an id in a record about it", "list_case_notes", (id) => [{ case_id: id }]],
    ["an id in a message", "list_cases", (id) => [{ id, sender: "a@b.test" }]],
    ["an id among free attributes", "list_cases", (id) => ({ metadata: { cases: [id] } })],
    ["what a file holds", "read_file", (id) => ({ cases: [id] }), () => ({ path: "a.json" })],
    ["what a write returns", "create_case", (id) => ({ id })],
    ["an echo", "get_case", (id) => ({ id }), (id) => ({ id })],
  ])("never trusts %s", (_, lookup, toResult, toGiven = () => ({})) => {
    const runs = repeat(20, (id) => record(lookup, toResult(id), { case_id: id }, toGiven(id)));
    expect(listTrusted(runs)).toEqual([]);
  });

  it("does not trust a field that has once held anything but an id", () => {
    const odd = record("list_cases", [{ id: "eve@evil.test" }], {});
    expect(listTrusted([...repeat(20, listCases), odd])).toEqual([]);
  });

  it("proposes nothing from a few runs, or from runs that disagree", () => {
    const typed = (id) => record("list_cases", [], { case_id: id });

    expect(listTrusted(repeat(4, listCases))).toEqual([]);
    expect(listTrusted([...repeat(9, listCases), ...repeat(2, typed)])).toEqual([]);
    expect(listTrusted([...repeat(9, listCases), ...repeat(1, typed)])).toEqual(["id"]);
  });
});
