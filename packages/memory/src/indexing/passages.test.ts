import { describe, expect, it } from "vitest";
import { splitPassages } from "./passages.js";

const cut = (text) => splitPassages(text).map(({ start, end }) => text.slice(start, end));

describe("passages", () => {
  it("start at headings, and know the headings above them", () => {
    const text = "# Guide\n\n## Install\n\nRun it.\n\n### Linux\nUse apt.\n## Use\nType.\n";

    expect(cut(text)).toEqual([
      "# Guide\n\n## Install\n\nRun it.",
      "### Linux\nUse apt.",
      "## Use\nType.",
    ]);
    expect(splitPassages(text).map(({ headings }) => headings.join("/"))).toEqual([
      "Guide/Install",
      "Guide/Install/Linux",
      "Guide/Use",
    ]);
  });

  it("do not take a comment in a code block for a heading", () => {
    const block = "Run:\n````md\n```sh\n# one\n```\n# two\n````";
    expect(cut(`${block}\n# Next\nMore.`)).toEqual([block, "# Next\nMore."]);
  });

  it("end at a paragraph where they can", () => {
    const paragraph = "Some words here. ".repeat(40).trim();
    expect(cut([paragraph, paragraph, paragraph].join("\n\n"))).toEqual([
      paragraph,
      paragraph,
      paragraph,
    ]);
  });

  it.each([
    ["words", "word ".repeat(2000)],
    ["one long word", "x".repeat(5000)],
    ["emoji", `a${"🙂".repeat(3000)}`],
    ["only headings", "# a\n".repeat(900)],
  ])("stay short and lose nothing of %s", (_, text) => {
    const passages = cut(text);

    expect(passages.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    expect(passages.filter((passage) => passage.length > 1200 || !passage.isWellFormed())).toEqual(
      [],
    );
  });
});
