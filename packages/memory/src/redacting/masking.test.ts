import { describe, expect, it } from "vitest";
import { keepMasks } from "./keep-masks.js";
import { createReasonMask } from "./mask-reason.js";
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
    ["in JSON inside JSON", "Ren\\\\u00e9e\\\\nRoy, a", ["Renée Roy"], `${"█".repeat(17)}, a`],
    ["in a link inside a link", "to%3Dbo%2540x.no&a", ["bo@x.no"], "to%3D███████████&a"],
    ["with a % of its own, in a link", "u:ab%2530cd@h", ["ab%30cd"], "u:█████████@h"],
    ["in German capitals", "STRASSE 12, STRAẞE 12", ["Straße 12"], "██████████, █████████"],
    [
      "in Turkish capitals",
      "İPEK YILMAZ, ipek yılmaz",
      ["İpek Yılmaz"],
      "███████████, ███████████",
    ],
    [
      "before a Korean particle",
      "지훈은 4711을 박지훈에게",
      ["지훈", "4711"],
      "██은 ████을 박지훈에게",
    ],
    ["in decomposed Korean", "지훈은".normalize("NFD"), ["지훈"], `█████${"은".normalize("NFD")}`],
    ["where it overlaps another", "a b c d", ["a b", "b c"], "█████ d"],
    ["in a script with no spaces", "住所は東京都です", ["東京"], "住所は██都です"],
    ["after a backslash", "C:\\Users\\robin", ["robin"], "C:\\Users\\█████"],
    ["only as whole words", "Ann's annual plan", ["ann"], "███'s annual plan"],
  ])("is found %s", (_, text, phrases, expected) => {
    expect(masked(text, ...phrases)).toBe(expected);
  });
});

describe("a redaction's reason", () => {
  it.each([
    ["stored in groups", "Call 555-010-199.", "Had 555010199", "Had █████████"],
    ["stored with escapes", '{"name":"Ren\\u00e9e"}', "Renée asked", "█████ asked"],
  ])("loses a word that was %s", (_, removed, reason, expected) => {
    const mask = createReasonMask(reason);
    mask.add(removed);
    expect(mask.apply()).toBe(expected);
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
