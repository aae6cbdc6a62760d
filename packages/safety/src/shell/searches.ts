import { getProgram, hasWord, listOperands, listOptionValues, type Words } from "./script.js";

const VALUED =
  "-e -f -m -A -B -C --regexp --file --max-count --context --include --exclude --exclude-dir";
const SECRET_WORDS =
  /key|secret|token|pass|pwd|credential|auth|bearer|private|begin|cookie|\b(?:akia|asia|aiza|eyj|gh[pousr]_|github_pat|glpat|sk[-_]|xox)/i;

interface Search {
  readonly patterns: Words;
  /** The pattern, if it is given as the first operand and not by an option. */
  readonly operand?: string;
  readonly paths: Words;
  /** False if it prints only names or counts, or nothing. */
  readonly showsLines: boolean;
}

/** Reads a command line of grep or of one of its like. */
export function parseSearch(words: Words): Search | undefined {
  const program = getProgram(words);
  if (!/^(?:[efz]?grep|rg|ag|ack)$/.test(program)) return undefined;
  const valued = program === "rg" ? `${VALUED} -g -t -T --glob --type` : VALUED;
  const operands = listOperands(words, valued.split(" "));
  const isByOption = hasWord(words, /^-[a-zA-Z]*[ef]|^--(?:reg|file(?!s-))/);
  const [operand] = isByOption ? [] : operands;
  return {
    operand,
    patterns: operand === undefined ? listOptionValues(words, "-e", "--regexp") : [operand],
    paths: operands.slice(isByOption ? 0 : 1),
    showsLines: !hasWord(words, /^-[rRinEFwsI]*[lcq][rRinEFwsI]*$|^--(?:files(?:$|-)|count|quiet)/),
  };
}

/** Whether a pattern picks out lines by words that have nothing to do with secrets. */
export const isNarrowPattern = (pattern: string) =>
  !SECRET_WORDS.test(pattern) &&
  !/\)[?*{]|\n/.test(pattern) &&
  pattern
    .split("|")
    .every((choice) =>
      /[\p{L}\d_]{3}/u.test(choice.replace(/\\.|\[[^\]]{0,200}\]|.[?*]|.\{[\d,]{1,20}\}/g, " ")),
    );

/** Whether a search can pass over files of secrets without showing what is in them. */
export function isNarrowSearch(words: Words): boolean {
  const search = parseSearch(words);
  if (!search || hasWord(words, /^--pre\b/)) return false;
  const showsMore =
    hasWord(
      words,
      /^-[a-zA-Z]*(?:[vzaUf]|\d\d)|^--(?:inv|null-d|text|bin|pass|multi|file=|file$)/,
    ) ||
    listOptionValues(
      words,
      "-A",
      "-B",
      "-C",
      "--context",
      "--after-context",
      "--before-context",
    ).some((lines) => lines.length > 1);
  const { showsLines, patterns } = search;
  return !showsLines || (!showsMore && patterns.length > 0 && patterns.every(isNarrowPattern));
}
