import { describe, expect, it } from "vitest";
import { keepMasks } from "./keep-masks.js";
import { blackOut, createPhraseFinder } from "./phrases.js";

describe("a phrase", () => {
  const masked = (text, ...phrases) => blackOut(text, createPhraseFinder(phrases)(text));

  it.each([
    [
      "whatever its case and punctuation",
      "At ELM-street, 12.",
      ["elm street 12"],
      "At ██████████████.",
    ],
    ["across a line break, which stays", "elm\nstreet", ["Elm Street"], "███\n██████"],
    ["inside a JSON string", '{"a":"x\\nelm\\nstreet"}', ["elm street"], '{"a":"x\\n███████████"}'],
    ["as JSON escapes it", '"\\u00c5se\\u00a0Lie, a"', ["Åse Lie"], '"█████████████████, a"'],
    ["as a URL encodes it", "?to=%C3%85se%40x.no&a", ["åse@x.no"], "?to=███████████████&a"],
    ["where it overlaps another", "a b c d", ["a b", "b c"], "█████ d"],
    ["in a script with no spaces", "住所は東京都です", ["東京"], "住所は██都です"],
    ["after a backslash", "C:\\Users\\robin", ["robin"], "C:\\Users\\█████"],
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

  it.each([
    ["was edited", "# Notes\nLunch is at noon.\nThe code is 4711 (old)."],
    ["is gone", "# Notes\nLunch is at noon."],
    ["could be either of two", "The code is 1234.\n# Notes\nThe code is 4711."],
  ])("is refused if a masked line %s", (_, fresh) => {
    expect(keepMasks(stored, fresh)).toBeUndefined();
  });
});
