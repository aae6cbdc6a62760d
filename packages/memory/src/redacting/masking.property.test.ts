import fc from "fast-check";
import { expect, it } from "vitest";
import { keepMasks } from "./keep-masks.js";
import { BLOCK, blackOut, createPhraseFinder } from "./phrases.js";

const word = fc.constantFrom("elm", "street", "12", "café", "東", "𝒜b");
const gap = fc.constantFrom(" ", ", ", "\n", "-", " 🙂 ");
const texts = fc
  .array(fc.tuple(fc.mixedCase(word), gap), { maxLength: 12 })
  .map((parts) => parts.flat().join(""));
const phrases = fc.array(word, { minLength: 1, maxLength: 3 });
const masked = (text, phrase) => blackOut(text, createPhraseFinder([phrase.join(" ")])(text));

it("blacks a phrase out however it is spaced, and moves no other character", () => {
  fc.assert(
    fc.property(texts, phrases, gap, texts, (before, phrase, between, after) => {
      const planted = phrase.join(between).toUpperCase();
      const text = `${before}${planted} ${after}`;
      const result = masked(text, phrase);

      expect(result.slice(before.length, before.length + planted.length)).toBe(
        planted.replace(/[^\n]/g, BLOCK),
      );
      expect(result.replaceAll(BLOCK, (_, at) => text[at])).toBe(text);
    }),
  );
});

it("masks a document that comes again unchanged just as it was stored", () => {
  fc.assert(
    fc.property(texts, phrases, (text, phrase) => {
      const stored = masked(text, phrase);

      expect([stored, undefined]).toContain(keepMasks(stored, text));
    }),
  );
});

it("never lets a masked line through when a document's lines have moved", () => {
  const lines = fc.uniqueArray(
    fc.nat(999).map((number) => `The code is ${number}.`),
    { minLength: 1 },
  );
  const moved = lines.chain((all) =>
    fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
  );
  fc.assert(
    fc.property(moved, ([all, shuffled]) => {
      const stored = masked(all.join("\n"), all[0].match(/\d+/));

      expect(keepMasks(stored, shuffled.join("\n")).split("\n").sort()).toEqual(
        stored.split("\n").sort(),
      );
    }),
  );
});
