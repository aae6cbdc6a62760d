import fc from "fast-check";
import { expect, it } from "vitest";
import { toMilliseconds } from "./duration.js";
import { ExpressionError, evaluate, listNames } from "./expression.js";
import { fill, fillText, listExpressions, listLiterals } from "./template.js";
import { defineWorkflow, parseWorkflow } from "./workflow.js";

const textOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces) });

it("splits a template into what was written and its expressions, and never reads what it puts in", () => {
  const slot = fc.constantFrom(
    "a",
    "'}}' && a",
    "'it\\'s' && a",
    '"a"',
    "{b: {c: a}}.b.c",
    '`"${{"` && a',
  );
  const pieces = fc.array(fc.tuple(textOf(..."x '\"`{\n", " }}", "$ "), slot));
  fc.assert(
    fc.property(pieces, textOf("${{ a }}", "$&", "y", "}}"), (given, a) => {
      const template = given.map(([text, expression]) => `${text}\${{ ${expression} }}`).join("");

      expect(listExpressions(template)).toEqual(given.map(([, expression]) => ` ${expression} `));
      expect(listLiterals(template)).toEqual(
        given.map(([text]) => text).filter((text) => text.trim()),
      );
      expect(fillText(template, { a })).toBe(given.map(([text]) => text + a).join(""));
    }),
  );
});

it("passes a value through a lone expression as it is", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (a) => {
      fc.pre(a !== null);

      expect(JSON.stringify(fill(["${{ a }}"], { a }))).toBe(JSON.stringify([a]));
    }),
  );
});

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("a", "b", "c", "$.c", "'a'", "`1`"),
    fc
      .tuple(
        fc.constantFrom(
          "X.a",
          "X[0]",
          "X[*].b",
          "X[?Y]",
          "X[].c",
          "X.*",
          "X | Y",
          "X || Y",
          "X == Y",
          "[X, Y]",
          "{k: X}",
          "X.[Y]",
          "not_null(X, Y)",
          "map(&Y, X)",
        ),
        tie("expression"),
        tie("expression"),
      )
      .map(([form, x, y]) => `(${form.replace("X", () => x).replace("Y", () => y)})`),
  ),
}));

it("names all that an expression takes from the run", () => {
  const values = { a: [{ a: 1, b: 2, c: [3] }], b: { a: [4], b: 5 }, c: [{ b: 6 }] };
  const outcome = (text, given) => {
    try {
      return evaluate(text, given);
    } catch (error) {
      if (error instanceof ExpressionError) return "no value";
      throw error;
    }
  };
  fc.assert(
    fc.property(expression, (text) => {
      const named = Object.entries(values).filter(([name]) => listNames(text).includes(name));

      expect(outcome(text, Object.fromEntries(named))).toEqual(outcome(text, values));
    }),
  );
});

it("reads a duration as the same time in each unit", () => {
  fc.assert(
    fc.property(fc.nat(1_000_000), (ms) => {
      expect([`${ms}ms`, `${ms / 1000}s`, ms / 1000].map(toMilliseconds)).toEqual([ms, ms, ms]);
      expect([`${ms * 24}h`, `${ms * 1440}m`].map(toMilliseconds)).toEqual(
        Array(2).fill(toMilliseconds(`${ms}d`)),
      );
    }),
  );
});

it("refuses a definition only as invalid input, and takes back any that it has accepted", () => {
  const field = fc.constantFrom(
    ..."id call prompt with approval sleep steps parallel race forEach as repeat until if then else verify timeout retry repair recover cleanUp times that".split(
      " ",
    ),
  );
  const { step } = fc.letrec((tie) => ({
    step: fc.oneof(fc.constant({ call: "a" }), fc.dictionary(field, tie("value"), { maxKeys: 2 })),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "inputs", "${{ a }}", "${{", "5s", 1, -1, null, true),
      tie("step"),
      fc.array(tie("step"), { maxLength: 2 }),
    ),
  }));
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 2 }), (steps) => {
      let workflow: unknown;
      try {
        workflow = parseWorkflow(JSON.stringify({ name: "w", steps }));
      } catch (error) {
        return void expect(error.code).toBe("invalid_input");
      }

      expect(defineWorkflow(workflow)).toEqual(workflow);
    }),
  );
});
