import { describe, expect, it } from "vitest";
import { keepMasks } from "./keep-masks.js";
import { blackOut, phraseFinder } from "./phrases.js";

describe("a phrase", () => {
  const masked = (text, ...phrases) => blackOut(text, phraseFinder(phrases)(text));

  it.each([
    [
      "whatever its case and punctuation",
      "At ELM-street, 12.",
      ["elm street 12"],
      "At ██████████████.",
    ],
    ["across a line break, which stays", "elm\nstreet", ["Elm Street"], "███\n██████"],
    ["inside a JSON string", '{"a":"x\\nelm\\nstreet"}', ["elm street"], '{"a":"x\\n███████████"}'],
    ["where it overlaps another", "a b c d", ["a b", "b c"], "█████ d"],
    ["in a script with no spaces", "住所は東京都です", ["東京"], "住所は██都です"],
    ["only as whole words", "Ann's annual plan", ["ann"], "███'s annual plan"],
  ])("is found %s", (_, text, phrases, expected) => {
    expect(masked(text, ...phrases)).toBe(expected);
  });
});

describe("a document that is imported again", () => {
  const stored = "# Notes\nThe code is ████.\nLunch is at noon.";

  it("keeps a mask on a line that has moved", () => {
    expect(keepMasks(stored, "# Notes\nLunch is at one.\n\nThe code is 4711.")).toBe(
      "# Notes\nLunch is at one.\n\nThe code is ████.",
    );
  });

  it("masks the whole of a masked line that was edited, and nothing beyond its neighbours", () => {
    expect(keepMasks(stored, "# Notes\nCode: 4711\nLunch is at noon.\nNew.")).toBe(
      "# Notes\n██████████\nLunch is at noon.\nNew.",
    );
  });
});
