import fc from "fast-check";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { z } from "zod";
import { parseYaml } from "./parse-yaml.js";

const read = (text) => parseYaml(z.unknown(), text, "file.yaml");

it("reads back what was written, with any system's line endings", () => {
  const fields = fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), fc.jsonValue({ maxDepth: 3 }));
  fc.assert(
    fc.property(fields, fc.constantFrom("\n", "\r\n", "\r"), (value, ending) => {
      expect(read(stringify(value).replaceAll("\n", ending))).toEqual(value);
    }),
  );
});

it("gives a value that JSON can hold, or a fault that names a line of the file", () => {
  const unit = fc.constantFrom(
    "a: ",
    "- ",
    "\n",
    "  ",
    "&x ",
    "*x ",
    "? ",
    "!!set ",
    "<<: ",
    "---\n",
    ..."[]{},\"'|#\t\u00a0b",
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 14 }), (text) => {
      try {
        JSON.stringify(read(text));
      } catch (error) {
        expect(error.code).toBe("invalid_input");
        expect(Number(/^file\.yaml:(\d+): /.exec(error.message)[1])).toBeLessThanOrEqual(
          text.split("\n").length,
        );
      }
    }),
  );
});

it.each([
  ["a: &x\n  b: *x", /:2: \*x is inside what it names/],
  [`${"[".repeat(200)}${"]".repeat(200)}`, /at most 128 deep/],
  ["[".repeat(20_000), /at most 128 deep/],
])("refuses a value that has no bottom, case %#", (text, message) => {
  expect(() => read(text)).toThrow(message);
});
