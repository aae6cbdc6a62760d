import fc from "fast-check";
import { expect, it } from "vitest";
import { areAtOdds, areComparable, isLikelyContradiction, readClaim } from "./contradiction.js";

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

it("finds contradictions only between statements that count as comparable", () => {
  const words = fc.array(
    fc.constantFrom(...WORDS, ..."red owl den moss fern hill lake".split(" ")),
    { maxLength: 7 },
  );
  let found = 0;
  fc.assert(
    fc.property(words, words, words, words, (before, one, other, after) => {
      const [a, b] = [one, other].map((own) => readClaim([...before, ...own, ...after].join(" ")));
      if (!areAtOdds(a, b)) return;
      found += 1;
      const counts = [...a.terms].map(([term, count]) =>
        b.terms.has(term) ? Math.max(count, b.terms.get(term)) : 0,
      );
      expect(
        areComparable(
          a,
          b,
          counts.reduce((sum, count) => sum + count, 0),
        ),
      ).toBe(true);
    }),
    { numRuns: 5000 },
  );
  expect(found).toBeGreaterThan(100);
});
