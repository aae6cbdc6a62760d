import fc from "fast-check";
import { expect, it } from "vitest";
import { extractStatements } from "./extract-statements.js";

const opening = fc.constantFrom(
  "Always use",
  "btw, I prefer",
  "Remember that",
  "From now on,",
  "We use",
  "We deploy every Friday",
  "ok",
);
const words = fc.array(
  fc.oneof(
    fc.constantFrom("tabs", "in Oslo", "not", "ßeta"),
    fc.string({ unit: "grapheme", maxLength: 3 }),
  ),
  { maxLength: 4 },
);
const sentence = fc
  .tuple(opening, words, fc.constantFrom(". ", "? ", "\n", "! "))
  .map(([start, rest, end]) => [start, ...rest].join(" ") + end);
const message = fc.array(sentence, { maxLength: 5 }).map((all) => all.join(""));

it("quotes the message in order, and states only how each quote ends, never a question", () =>
  fc.assert(
    fc.property(message, (said) => {
      let from = 0;
      for (const { text, quote } of extractStatements(said)) {
        const at = said.indexOf(quote, from);
        expect(at).toBeGreaterThanOrEqual(0);
        from = at + quote.length;
        expect(quote.toUpperCase().endsWith(text.toUpperCase())).toBe(true);
        expect(text).not.toMatch(/\?$/);
      }
    }),
  ));
