import { matchesWildcard } from "../policy/wildcard.js";
import { getProgram, isKnown, type Words } from "./script.js";

/** What is inside a rule in Claude Code's form, `Bash(git push:*)`. */
export const unwrapPattern = (pattern: string) => /^Bash\((.*)\)$/s.exec(pattern)?.[1]?.trim();

/**
 * The command before an ending that stands for any arguments or none: `:*`, or ` *` if that is the only
 * wildcard. The pattern is matched as it is written too, since `npm run test:*` also means `test:unit`.
 */
const findPrefix = (pattern: string) =>
  /^(.*\S):\*$|^([^*]+?)\s+\*$/s.exec(pattern)?.slice(1).join("");

/** In Claude Code's form, a pattern is for the whole command, and `*` may stand for several words. */
function matchesWhole(pattern: string, words: Words): boolean {
  const prefix = findPrefix(pattern);
  return [pattern, ...(prefix ? [prefix, `${prefix} *`] : [])].some((one) =>
    matchesWildcard(one.replace(/\s+/g, " "), words.join(" ")),
  );
}

/** Matches an `allow` pattern. The command must start with exactly its words: `./git` is not `git`. */
export function matchesAllowPattern(pattern: string, words: Words): boolean {
  const inner = unwrapPattern(pattern);
  // A program's name with a space in it must not pass for a command and its argument.
  if (inner !== undefined) return !/[\s\0]/.test(words[0] ?? "") && matchesWhole(inner, words);
  return [pattern, findPrefix(pattern) ?? pattern].some((one) =>
    one.split(/\s+/).every((wanted, at) => {
      const word = words[at];
      return word !== undefined && isKnown(word) && matchesWildcard(wanted, word);
    }),
  );
}

/**
 * Matches an `ask` or `deny` pattern. The command need only have the pattern's words in order, with
 * its options anywhere. The result is `may` if a word that is unknown until run time stands where
 * the next one would.
 */
export function matchStopPattern(pattern: string, words: Words): "does" | "may" | undefined {
  const inner = unwrapPattern(pattern);
  if (inner !== undefined && matchesWhole(inner, words)) return "does";
  const prefix = findPrefix(inner ?? pattern);
  const matches = [inner ?? pattern, ...(prefix ? [prefix] : [])].map((one) =>
    matchWords(one, words),
  );
  return matches.includes("does") ? "does" : matches.find(Boolean);
}

function matchWords(pattern: string, words: Words): "does" | "may" | undefined {
  const [program = "", ...wanted] = pattern.split(/\s+/);
  if (!matchesWildcard(getProgram([program]), getProgram(words))) return undefined;

  const rest = words.slice(1);
  const isOpen = (word = "") =>
    word.startsWith("\0") || word.startsWith("-\0") || /^[\w-]*[\0*?][\w-]*$/.test(word);
  let from = 0;
  let isSure = true;
  for (const one of wanted.filter((word) => !word.startsWith("-"))) {
    let at = rest.findIndex((word, index) => index >= from && matchesWildcard(one, word));
    if (at === -1) {
      at = rest.findIndex(
        (word, index) =>
          index >= from && !word.startsWith("-") && !/^-[cC]$/.test(rest[index - 1] ?? ""),
      );
      if (!isOpen(rest[at])) return undefined;
      isSure = false;
    }
    from = at + 1;
  }
  if (wanted.filter((word) => word.startsWith("-")).every((option) => hasOption(option, rest)))
    return isSure ? "does" : "may";
  return rest.slice(from).some((word) => /^-*\0/.test(word)) ? "may" : undefined;
}

/** `-rf` is also `-fr` or `-r -f`, and most programs take `--forc` for `--force`. */
export function hasOption(option: string, words: Words): boolean {
  if (!/^-[a-z]{1,3}$/i.test(option)) {
    return words.some((word) => {
      const [name = ""] = word.split("=");
      return (
        matchesWildcard(option, word) ||
        name === option ||
        (/^--./.test(name) && option.startsWith(name))
      );
    });
  }
  const letters = words.filter((word) => /^-[a-z]+$/i.test(word)).join("");
  return [...option].every((letter) => letters.includes(letter));
}
