import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "@keelson/test-support";

/** The fenced blocks of a page, by its path from the repository's root. A word after the language names a file. */
export function blocksIn(page) {
  const text = readFileSync(join(repository, page), "utf8");
  return [...text.matchAll(/^( *)```(\w*) *(.*)\n([\s\S]*?)^\1```$/gm)].map(
    ({ 1: indent, 2: language, 3: file, 4: code, index }) => ({
      language,
      file,
      code: code.replaceAll(new RegExp(`^${indent}`, "gm"), ""),
      place: `${page}:${text.slice(0, index).split("\n").length}`,
    }),
  );
}
