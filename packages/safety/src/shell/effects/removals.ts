import { hasOption } from "../patterns.js";
import { getProgram, hasWord, listOperands, type ShellCommand, type Words } from "../script.js";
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
        words[at + 2] !== "-prune" &&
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
    case "rsync":
      return hasWord(words, /^--del/) && !hasWord(words, /^(?:-[a-zA-Z]*n[a-zA-Z]*|--dry-run)$/)
        ? listOperands(words, [
            "-e",
            "-f",
            "--exclude",
            "--include",
            "--filter",
            "--exclude-from",
          ]).slice(-1)
        : [];
    default:
      return [];
  }
}

/** Lists the places that a command deletes or moves away. A search's few results stand as `…` in their folder. */
export function listRemovals(command: ShellCommand, { script, where }: EffectContext): string[] {
  const paths = listRemovedPaths(command.words);
  // The reader writes any search's results as `FOLDER/*`, which is told from that glob by not being in the line.
  const typed = paths.length > 0 ? script.line.replace(/["'\\]/g, "").split(/[\s;&|()]+/) : [];
  const isFound = (path: string) =>
    path.endsWith("/*") &&
    !typed.some((word) => word === path || (/^[$~]/.test(word) && word.endsWith("/*"))) &&
    script.commands.some(({ words }) => isSelective(words));
  return paths.flatMap((path) =>
    listPlaces(isFound(path) ? `${path.slice(0, -1)}…` : path, command, where),
  );
}
