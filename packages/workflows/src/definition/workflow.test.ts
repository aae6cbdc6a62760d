import { expect, it } from "vitest";
import { resolveInputs } from "./inputs.js";
import { fill } from "./template.js";
import { defineWorkflow, parseWorkflow } from "./workflow.js";

const withSteps = (steps) =>
  `name: w\nsteps:\n  - id: a\n    call: look\n${steps.replace(/^/gm, "  ")}`;

it.each([
  ["- cal: look", /:5: steps\[1\].cal is not a known field/],
  ["- id: b", /steps\[1\] needs one of call/],
  ["- call: look\n  prompt: Hi", /:6: .*does not go with call/],
  ["- forEach: a.json", /steps is required with forEach/],
  ["- { id: a, call: look }", /:5: .*a is taken/],
  [
    "- call: look\n  with:\n    x: ${{ b.text }}\n- { id: b, call: look }",
    /:6: .*uses b, which no earlier step/,
  ],
  ["- parallel:\n  - { id: b, call: look }\n  - approval: ${{ b.text }}", /:7: .*uses b/],
  [
    "- { forEach: a.json, steps: [{ id: b, call: look }] }\n- approval: ${{ b.text }}",
    /:6: .*uses b/,
  ],
  ["- { if: a.json > 3, then: [{ call: look }] }", /:5: .*backticks/],
  ["- { if: a.json == true, then: [{ call: look }] }", /as `true`/],
  ['- if: a.text == "ok"\n  then: [{ call: look }]', /single quotes/],
  ["- approval: ${{ lenght(a.text) }}", /no function lenght/],
  ["- approval: ${{ a.text }", /no }} closes/],
  ["- approval: ${{ inputs.who }}", /uses inputs.who, which is not among its inputs/],
  ["- approval: ${{ a.output }}", /a.output, and that step has only text and json/],
  ["- call: look\n  timeout: soon", /:6: .*such as 500ms/],
  ["- call: look\n  retry:\n    time: 2", /:7: .*retry.time is not a known field/],
  ["- { sleep: 1, repair: 2 }", /needs steps/],
  [`- ${"{ steps: [".repeat(9)}{ call: look }${"] }".repeat(9)}`, /over 8 steps deep/],
  ["- &self { steps: [*self] }", /w.yaml:5: \*self is inside what it names/],
])("names the mistake, and its line, in %j", (steps, message) => {
  expect(() => parseWorkflow(withSteps(steps), "w.yaml")).toThrow(message);
});

it("fills in values with their types, and finds where an expression ends", () => {
  const values = { n: 2, list: [{ a: 1 }, { a: 2 }] };
  const template = [
    "${{ n }}",
    " ${{ n }}",
    "${HOME} ${{ '}}' }}",
    "${{ {a: {b: n}}}}",
    "${{ list[?a == $.n] }}!",
    { deep: "${{n}}${{n}}" },
  ];
  expect(fill(template, values)).toEqual([
    2,
    " 2",
    "${HOME} }}",
    { a: { b: 2 } },
    '[{"a":2}]!',
    { deep: "22" },
  ]);
});

it("reads typed inputs from text, and refuses one that is unknown, missing or of another type", () => {
  const declared = { zip: null, n: { default: 1 }, to: { type: "list", default: [] } };
  expect(resolveInputs(declared, { zip: "007", to: '["a"]' })).toEqual({
    zip: "007",
    n: 1,
    to: ["a"],
  });
  expect(() => resolveInputs(declared, {})).toThrow(/zip is required/);
  expect(() => resolveInputs(declared, { zip: "1", n: "many" })).toThrow(/n must be a number/);
  expect(() => resolveInputs(declared, { zap: "1" })).toThrow(/no input zap/);
});

it("checks a workflow that is as long as one may be", () => {
  const steps = Array.from({ length: 20_000 }, (_, at) => ({ id: `s${at}`, call: "a" }));
  const ending = (name) => ({ name: "w", steps, result: `\${{ ${name}.text }}` });

  expect(defineWorkflow(ending("s0")).steps).toHaveLength(20_000);
  expect(() => defineWorkflow(ending("t0"))).toThrow("uses t0, which no earlier step has");
});
