import {
  getProgram,
  hasWord,
  listOperands,
  listOptionValues,
  UNKNOWN,
  type Words,
} from "./script.js";
import { predictFoundPaths } from "./wrappers.js";

const leavesTheFolder = (word: string) => /^[/~]|\.\.(\/|$)|\0/.test(word);

/** Globs for the files that a pipeline prints the names of, if that is all that it prints. */
export function predictListedFiles([first = [], ...filters]: readonly Words[]):
  | string[]
  | undefined {
  const keepsLines = (words: Words) =>
    /^(grep|sort|uniq|head|tail)$/.test(getProgram(words)) &&
    !hasWord(words, /^-[a-z]*[ocfrR]|^--/) &&
    listOperands(words, ["-n"]).length <= Number(getProgram(words) === "grep");
  if (!filters.every(keepsLines)) return undefined;

  const program = getProgram(first);
  if (program === "find")
    return hasWord(first, /^-(f?printf|exec|ok)/) ? undefined : predictFoundPaths(first);
  const lists =
    program === "ls" ||
    (/^(grep|rg)$/.test(program) && hasWord(first, /^-[a-zA-Z]*l|^--files/)) ||
    (program === "git" && (first[1] === "ls-files" || hasWord(first, /^(--name-only|-l)$/)));
  return lists
    ? [".", ...listOperands(first).filter(leavesTheFolder)].map((start) => `${start}/*`)
    : undefined;
}

/** Predicts what a pipeline prints, closely enough to check a path built from it. `*` stands for any plain name. */
export function predictOutput(pipeline: readonly Words[], folders: Words, root: string): string {
  const listed = predictListedFiles(pipeline);
  if (listed) return listed.length === 1 ? (listed[0] ?? UNKNOWN) : UNKNOWN;
  const [words = [], next] = pipeline;
  if (next) return UNKNOWN;

  switch (words.join(" ")) {
    case "pwd":
      return folders.length === 1 ? (folders[0] ?? UNKNOWN) : UNKNOWN;
    case "git rev-parse --show-toplevel":
      return root;
  }
  switch (getProgram(words)) {
    case "mktemp": {
      const [folder = "/tmp"] = listOptionValues(words, "-p", "--tmpdir");
      const [template = ""] = listOperands(words, ["-p", "-t"]);
      return template.includes("/") ? template : `${folder}/tmp.XXXXXXXXXX`;
    }
    case "date":
    case "seq":
    case "nproc":
      return hasWord(words, /\/|\.\.|\0|%[Dxn]/) ? UNKNOWN : "*";
    case "basename":
      return hasWord(words, /\0|\.\.|\s/) ? UNKNOWN : "*";
    default:
      return UNKNOWN;
  }
}
