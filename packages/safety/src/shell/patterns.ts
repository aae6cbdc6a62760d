import { matchesWildcard } from "../policy/wildcard.js";
import { getProgram, isKnown, type Words } from "./script.js";

/** Matches an `allow` pattern. The command must start with exactly its words: `./git` is not `git`. */
export const matchesAllowPattern = (pattern: string, words: Words) =>
  pattern.split(/\s+/).every((wanted, at) => {
    const word = words[at];
    return word !== undefined && isKnown(word) && matchesWildcard(wanted, word);
  });

/**
 * Matches an `ask` or `deny` pattern. The command need only have the pattern's words in order, with
 * its options anywhere. The result is `may` if a word that is unknown until run time stands where
 * the next one would.
 */
export function matchStopPattern(pattern: string, words: Words): "does" | "may" | undefined {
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
function hasOption(option: string, words: Words): boolean {
  if (!/^-[a-z]{1,3}$/i.test(option)) {
    return words.some((word) => {
      const [name = ""] = word.split("=");
      return (
        matchesWildcard(option, word) ||
        name === option ||
        (/^--../.test(name) && option.startsWith(name))
      );
    });
  }
  const letters = words.filter((word) => /^-[a-z]+$/i.test(word)).join("");
  return [...option].every((letter) => letters.includes(letter));
}
