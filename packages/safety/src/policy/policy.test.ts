import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { judge } from "../judging/judge.js";
import { createLedger } from "../provenance/ledger.js";
import { buildPolicyJsonSchema } from "./definition.js";
import { definePolicy, parsePolicy } from "./policy.js";
import { PRESETS } from "./presets/presets.js";

describe("a policy file", () => {
  const withRule = (rule) => `version: 1\ntools:\n  a:\n    effect: write\n    ${rule}\n`;

  it.each([
    ["version: 2\n", /^p\.yaml:1: version must be 1/],
    [
      "version: 1\ntools:\n  a:\n    effect: delete\n",
      /^p\.yaml:4: tools\.a\.effect must be one of read, write/,
    ],
    [withRule("verdikt: deny"), /^p\.yaml:5: tools\.a\.verdikt is not a known field/],
    [
      withRule("arguments:\n      to: { form: trusted }"),
      /^p\.yaml:6: tools\.a\.arguments\.to\.form is not a known field/,
    ],
    [
      withRule("arguments: { to: { from: [contacts] } }"),
      /^p\.yaml:5: .*names contacts, which is neither user nor a tool with trusted fields/,
    ],
    [withRule("arguments: { to: { hosts: 'https://a.test' } }"), /^p\.yaml:5: .*with no scheme/],
    [withRule("arguments: { to: { matches: '(?=a)' } }"), /^p\.yaml:5: .*must be an RE2 pattern/],
    [withRule("arguments: { to: { known: a } }"), /^p\.yaml:5: .*Add from: trusted/],
    [withRule("arguments: { to: {} }"), /^p\.yaml:5: .*checks nothing/],
    [withRule("sensitive: to, cc"), /^p\.yaml:5: .*must be one name/],
    [withRule("cacheSeconds: 5"), /^p\.yaml:5: .*only for a tool whose effect is read/],
  ])("is refused whole for the mistake in %j", (text, message) => {
    expect(() => parsePolicy(text, "p.yaml")).toThrow(message);
  });

  it.each(Object.entries(PRESETS))(
    "such as the %s preset fits the JSON Schema, and comes back from its own JSON",
    (name, text) => {
      const fits = new Ajv2020({ strict: false }).compile(buildPolicyJsonSchema());
      const { definition } = parsePolicy(text, name);

      expect(fits(parse(text)), JSON.stringify(fits.errors)).toBe(true);
      expect(fits({ ...parse(text), tool: {} })).toBe(false);
      expect(definePolicy(JSON.parse(JSON.stringify(definition))).definition).toEqual(definition);
    },
  );
});

it("has a support preset that refunds only the signed-in customer's own orders", () => {
  const policy = parsePolicy(PRESETS.support, "support");
  const seen = [
    { kind: "user", origin: "user", text: "Refund orders A-1 and B-2." },
    {
      kind: "result",
      origin: "external",
      tool: "list_orders",
      text: '[{"id": "A-1", "note": "B-2"}]',
    },
  ];
  const on = (name, args) =>
    judge(
      policy,
      { name, arguments: args },
      { endUser: "c1", ledgers: [createLedger(policy, seen)] },
    ).verdict;

  expect(on("list_orders", { customer_id: "c2" })).toBe("deny");
  expect(
    [
      ["A-1", 20],
      ["A-1", 500],
      ["B-2", 20],
    ].map(([order_id, amount]) => on("refund_order", { order_id, amount })),
  ).toEqual(["allow", "ask", "deny"]);
});
