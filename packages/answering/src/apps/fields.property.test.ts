import fc from "fast-check";
import { expect, it } from "vitest";
import { declaresField } from "./declares-field.js";
import { flattenFields, isUnder, REDACTED, redactFields } from "./fields.js";

const name = fc.constantFrom("a", "b", "ab", "__proto__");
const { data } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("x", 7, null),
    tie("data"),
    fc.array(tie("value"), { maxLength: 2 }),
  ),
  data: fc.dictionary(name, tie("value"), { maxKeys: 3 }),
}));
const paths = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("."));

it("keeps no value under a redacted path, and every other as it was", () => {
  fc.assert(
    fc.property(data, fc.array(paths, { maxLength: 3 }), (given, redacted) => {
      const kept = flattenFields(redactFields(given, redacted));

      expect(kept.filter(([, value]) => value !== REDACTED)).toEqual(
        flattenFields(given).filter(([path]) => !isUnder(path, redacted)),
      );
    }),
  );
});

function schemaOf(value) {
  if (Array.isArray(value)) return { items: { anyOf: value.map(schemaOf) } };
  if (typeof value !== "object" || value === null) return {};
  return {
    properties: Object.fromEntries(
      Object.entries(value).map(([name, inner]) => [name, schemaOf(inner)]),
    ),
  };
}

it("finds each field of some data in its schema, through lists and references, and no other", () => {
  fc.assert(
    fc.property(data, (given) => {
      const schema = {
        $ref: "#/$defs/all",
        $defs: { all: { allOf: [schemaOf(given), { $ref: "#" }] } },
      };

      for (const [path] of flattenFields(given))
        expect([
          declaresField(schema, path),
          declaresField(schema, `${path}.other`) ?? false,
        ]).toEqual([true, false]);
      expect(declaresField(schema, "other")).toBe(false);
    }),
  );
});
