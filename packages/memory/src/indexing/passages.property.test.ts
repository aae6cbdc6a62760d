import { textsOf } from "@keelson/test-support";
import fc from "fast-check";
import { expect, it } from "vitest";
import { splitPassages } from "./passages.js";

const texts = textsOf(40, [
  "\n",
  "\n\n",
  "\n# ",
  "\n### ",
  "\n```\n",
  "\n~~~",
  ". ",
  "。",
  " ",
  "\r\n",
  "word ".repeat(90),
  "🙂".repeat(333),
  "x".repeat(700),
]);

it("cuts any text into short, whole, trimmed passages that are in order and lose only spaces", () => {
  fc.assert(
    fc.property(texts, (text) => {
      const passages = splitPassages(text);
      const pieces = passages.map(({ start, end }) => text.slice(start, end));

      expect(pieces.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
      expect(passages.filter(({ start }, at) => start < passages[at - 1]?.end)).toEqual([]);
      expect(
        pieces.filter(
          (piece) =>
            !piece || piece.length > 1200 || piece !== piece.trim() || !piece.isWellFormed(),
        ),
      ).toEqual([]);
    }),
  );
});
