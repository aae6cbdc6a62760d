import { hasOption } from "../patterns.js";
import { findInlineCode } from "../programs.js";
import {
  getProgram,
  hasWord,
  listOperands,
  type ShellCommand,
  type ShellScript,
  type Words,
} from "../script.js";
import { predictFoundPaths } from "../wrappers.js";
import type { EffectContext } from "./classifier.js";
import { listPlaces } from "./places.js";

/** Whether a command picks some files by their name, age or content, and not all that there are. */
function isSelective(words: Words): boolean {
  const [program, operands] = [getProgram(words), listOperands(words)];
  if (program === "find")
    return words.some(
      (word, at) =>
        /^-(?:i?(?:name|path|regex|wholename)|[acm](?:time|min)|newer|empty|size)$/.test(word) &&
        !/^(?:!|-not)$/.test(words[at - 1] ?? "") &&
        words.slice(at + 2, at + 4).join(" ") !== "-prune -o" &&
        !/^(?:\*|\*\.\*|\.\*|(?:\*\/)?\.git(?:\/\*)?)$/.test(words[at + 1] ?? ""),
    );
  if (program === "git")
    return operands.length > 1 || hasWord(words, /^(?:--name-only|--deleted|-[dl])$/);
  if (program === "ls") return operands.some((word) => !/^[.*/]*$/.test(word));
  return /^(?:grep|rg)$/.test(program) && !hasOption("-v", words);
}

function listRemovedPaths(words: Words): string[] {
  switch (getProgram(words)) {
    case "rm":
    case "grm":
    case "unlink":
    case "shred":
    case "srm":
    case "rimraf":
    case "trash":
    case "trash-put":
      return listOperands(words);
    case "mv":
      return hasWord(words, /^(?:-t|--target)/)
        ? listOperands(words, ["-t", "--target-directory"])
        : listOperands(words).slice(0, -1);
    case "find":
      return words.includes("-delete") ? predictFoundPaths(words) : [];
    case "rsync": {
      if (hasWord(words, /^(?:-[a-zA-Z]{0,20}n[a-zA-Z]*|--dry-run)$/)) return [];
      const operands = listOperands(
        words,
        "-e -f --exclude --include --filter --exclude-from".split(" "),
      );
      return [
        ...(hasWord(words, /^--remove-s/) ? operands.slice(0, -1) : []),
        ...(hasWord(words, /^--del/) ? operands.slice(-1) : []),
      ];
    }
    case "tar":
      return hasWord(words, /^--remove/) ? listOperands(words, ["-C"]) : [];
    case "zip":
      return hasWord(words, /^(?:-[a-z]{0,20}m[a-z]*|--move)$/) ? listOperands(words).slice(1) : [];
    default:
      return [];
  }
}

const searches = new WeakMap<ShellScript, (path: string) => boolean>();

/** The reader writes any search's results as `FOLDER/*`. That is told from the glob by not being in the line. */
function isSearchResult(path: string, script: ShellScript): boolean {
  if (!path.endsWith("/*")) return false;
  let test = searches.get(script);
  if (!test) {
    const globs = script.line
      .replace(/["'\\]/g, "")
      .split(/[\s;&|()]+/)
      .filter((word) => word.endsWith("/*"));
    const isPossible =
      script.commands.some(({ words }) => isSelective(words)) &&
      !globs.some((glob) => /^[$~]/.test(glob));
    test = (one) => isPossible && !globs.includes(one);
    searches.set(script, test);
  }
  return test(path);
}

/** Lists the places that a command deletes or moves away. A search's few results stand as `…` in their folder. */
export const listRemovals = (command: ShellCommand, { script, where }: EffectContext) =>
  [...listRemovedPaths(command.words), ...listPathsRemovedByCode(command)].flatMap((path) =>
    listPlaces(isSearchResult(path, script) ? `${path.slice(0, -1)}…` : path, command, where),
  );

const REMOVING_CALL =
  /\b(?:rmtree|rm(?:dir)?Sync|rm_rf?|remove_(?:tree|dir)|rimraf(?:Sync)?|fs(?:\.promises)?\.rm)\b[( ](?:[\w.]{1,30}\(){0,2}["']([^"'\n]{1,200})["']\){0,2}\s?(?:[,);]|$)/g;

/** The trees that an interpreter's own code removes by name, as `shutil.rmtree(".git")` does. */
const listPathsRemovedByCode = (command: ShellCommand) =>
  [...(findInlineCode(command) ?? "").matchAll(REMOVING_CALL)].flatMap(([, path]) => path ?? []);
