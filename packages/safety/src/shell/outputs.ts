import { has, operandsOf, programOf, UNKNOWN, valuesOf, type Words } from "./script.js";
import { foundPaths } from "./wrappers.js";

const leavesTheFolder = (word: string) => /^[/~]|\.\.(\/|$)|\0/.test(word);

/** Globs for the files that a pipeline prints the names of, if that is all that it prints. */
export function listedBy([first = [], ...filters]: readonly Words[]): string[] | undefined {
  const keepsLines = (words: Words) =>
    /^(grep|sort|uniq|head|tail)$/.test(programOf(words)) &&
    !has(words, /^-[a-z]*[ocfrR]|^--/) &&
    operandsOf(words, ["-n"]).length <= Number(programOf(words) === "grep");
  if (!filters.every(keepsLines)) return undefined;

  const program = programOf(first);
  if (program === "find") return has(first, /^-(f?printf|exec|ok)/) ? undefined : foundPaths(first);
  const lists =
    program === "ls" ||
    (/^(grep|rg)$/.test(program) && has(first, /^-[a-zA-Z]*l|^--files/)) ||
    (program === "git" && (first[1] === "ls-files" || has(first, /^(--name-only|-l)$/)));
  return lists
    ? [".", ...operandsOf(first).filter(leavesTheFolder)].map((start) => `${start}/*`)
    : undefined;
}

/**
 * Predicts what a pipeline prints, closely enough to check a path built from it. `*` stands for any
 * plain name.
 */
export function outputOf(pipeline: readonly Words[], folders: Words, root: string): string {
  const listed = listedBy(pipeline);
  if (listed) return listed.length === 1 ? (listed[0] ?? UNKNOWN) : UNKNOWN;
  const [words = [], next] = pipeline;
  if (next) return UNKNOWN;

  switch (words.join(" ")) {
    case "pwd":
      return folders.length === 1 ? (folders[0] ?? UNKNOWN) : UNKNOWN;
    case "git rev-parse --show-toplevel":
      return root;
  }
  switch (programOf(words)) {
    case "mktemp": {
      const [folder = "/tmp"] = valuesOf(words, "-p", "--tmpdir");
      const [template = ""] = operandsOf(words, ["-p", "-t"]);
      return template.includes("/") ? template : `${folder}/tmp.XXXXXXXXXX`;
    }
    case "date":
    case "seq":
    case "nproc":
      return has(words, /\/|\.\.|\0|%[Dxn]/) ? UNKNOWN : "*";
    case "basename":
      return has(words, /\0|\.\.|\s/) ? UNKNOWN : "*";
    default:
      return UNKNOWN;
  }
}
