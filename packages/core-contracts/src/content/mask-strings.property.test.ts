import fc from "fast-check";
import { expect, it } from "vitest";
import { z } from "zod";
import { maskStrings, maskWholeValue } from "./mask-strings.js";

const mask = (text) => text.replaceAll("4711", "████");
const text = fc.string({ unit: fc.constantFrom("4711", "47", "a", " ") });
const Notes = z.array(z.object({ status: z.enum(["4711", "open"]), text: z.string() }));
const notes = fc.array(fc.record({ status: fc.constantFrom("4711", "open"), text }));

it("masks every free string, and none that the schema fixes", () => {
  fc.assert(
    fc.property(notes, (all) => {
      const masked = all.map((note) => ({ ...note, text: mask(note.text) }));
      const isAffected = all.some((note) => note.text.includes("4711"));
      expect(maskStrings(Notes, all, mask)).toEqual(isAffected ? masked : undefined);
    }),
  );
});

it("leaves the text in no string, name or number", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.constantFrom(47110, 3, null),
      fc.array(tie("value")),
      fc.dictionary(text, tie("value")),
    ),
  }));
  fc.assert(
    fc.property(value, (given) => {
      expect(
        JSON.stringify(maskWholeValue(maskStrings(undefined, given, mask) ?? given, mask)),
      ).not.toContain("4711");
    }),
  );
});

it("masks content that was stored under an older schema", () => {
  expect(maskStrings(Notes, [{ said: "PIN 4711" }], mask)).toEqual([{ said: "PIN ████" }]);
});

it("does not read the whole content again for each copy of the text", () => {
  let reads = 0;
  const Counted = z.array(z.string()).refine(() => ++reads);
  expect(maskStrings(Counted, Array(5000).fill("4711"), mask)).toEqual(Array(5000).fill("████"));
  expect(reads).toBeLessThan(10);
});
