import { textsOf } from "@keelson/test-support";
import fc from "fast-check";
import { expect, it } from "vitest";
import { clipText, splitSentences } from "./sentences.js";

const texts = textsOf(40, ["\n", ". ", "?", '!" ', "。", " ", "\t", "owls", "3.5", "🙂🙂🙂"]);

it("finds sentences whose offsets point at them, and that lose only spaces", () => {
  fc.assert(
    fc.property(texts, (text) => {
      const sentences = splitSentences(text);
      const said = sentences.map((sentence) => sentence.text);

      expect(sentences.map(({ start, end }) => text.slice(start, end))).toEqual(said);
      expect(said.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
      expect(said.filter((one) => one.includes("\n") || one !== one.trim())).toEqual([]);
    }),
  );
});

it("clips to one line of whole characters from the text, within the length", () => {
  fc.assert(
    fc.property(
      texts,
      fc.integer({ min: 4, max: 60 }),
      fc.constantFrom("", "owls"),
      (text, length, query) => {
        const line = clipText(text, length, query);

        expect(line.length).toBeLessThanOrEqual(length);
        expect(line.isWellFormed()).toBe(true);
        expect(text.replace(/\s+/g, " ")).toContain(line.replace(/^… ?|…$/g, ""));
      },
    ),
  );
});
