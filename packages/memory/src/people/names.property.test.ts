import { textsOf } from "@keelson/test-support";
import fc from "fast-check";
import { expect, it } from "vitest";
import { findPossibleNames } from "./names.js";

const texts = textsOf(20, [
  "Ana",
  "O'Neil",
  "van",
  "J.",
  "I",
  "Will",
  "'s",
  " ",
  " ",
  ", ",
  ". ",
  "\n",
  "李",
]);

it("gives spans of up to four words that point at their text, the longest first at each place", () => {
  fc.assert(
    fc.property(texts, fc.boolean(), (text, isQuery) => {
      const spans = findPossibleNames(text, isQuery);

      expect(spans.map(({ start, end }) => text.slice(start, end))).toEqual(
        spans.map((span) => span.text),
      );
      expect(spans).toEqual(spans.toSorted((a, b) => a.start - b.start || b.end - a.end));
      expect(spans.filter((span) => span.text.split(" ").length > 4)).toEqual([]);
    }),
  );
});
