import fc from "fast-check";
import { expect, it } from "vitest";
import { isLikelyContradiction } from "./contradiction.js";

const WORDS =
  "We Ana Ben the is use deploy has not never don't but , for on Tuesday Friday staging production 3 five pnpm npm cache lead".split(
    " ",
  );
const statements = fc.array(
  fc.oneof({ arbitrary: fc.constantFrom(...WORDS), weight: 20 }, fc.string({ unit: "grapheme" })),
  { maxLength: 8 },
);

it("gives one answer whichever statement comes first", () => {
  fc.assert(
    fc.property(statements, fc.nat(), fc.constantFrom(...WORDS), (words, at, other) => {
      const [a, b] = [words, words.toSpliced(at % (words.length + 1), 1, other)].map((all) =>
        all.join(" "),
      );

      expect(isLikelyContradiction(a, b)).toBe(isLikelyContradiction(b, a));
    }),
  );
});

it("never sets a statement against itself", () => {
  fc.assert(
    fc.property(statements, (words) => {
      expect(isLikelyContradiction(words.join(" "), words.join(" "))).toBe(false);
    }),
  );
});
