/** Stands in a word for text that only running the command would tell. No real argument can hold it. */
export const UNKNOWN = "\0";

export const isKnown = (word: string) => !word.includes(UNKNOWN);
export const shown = (text: string) => text.replaceAll(UNKNOWN, "…");

/** One program, as the shell would start it. */
export interface Command {
  /** Expanded as far as can be told. A glob stays as it is. */
  readonly words: readonly string[];
  /** Each folder that it could be run in. */
  readonly folders: readonly string[];
  readonly redirects: readonly { readonly path: string; readonly writes: boolean }[];
  /** What a here-document or a here-string gives it. */
  readonly input?: string;
}

/** All that a command line could run, whichever way its conditions go. */
export interface Script {
  readonly commands: Command[];
  /** The variables that it sets for a program to find, as `NAME=value`. */
  readonly settings: string[];
  /** Why that may not be all. */
  readonly doubts: string[];
}

/** A program and its arguments. */
export type Words = readonly string[];

export const has = (words: Words, option: RegExp) => words.some((word) => option.test(word));

/** A program's name, wherever it is kept. */
export const programOf = ([first = ""]: readonly string[]) =>
  first
    .slice(first.lastIndexOf("/") + 1)
    .toLowerCase()
    .replace(/\.exe$/, "");

/** The words after the program that are not options. `valued` options take the next word too. */
export function operandsOf(words: readonly string[], valued: readonly string[] = []): string[] {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const isOperand = (word: string, at: number) =>
    at > 0 &&
    (at > end || (at < end && !word.startsWith("-") && !valued.includes(words[at - 1] ?? "")));
  return words.filter(isOperand);
}

/** What options are given, as `-o x`, `-so x`, `-ox` or `--output=x`. */
export function valuesOf(words: readonly string[], ...options: string[]): string[] {
  return words.flatMap((word, at) =>
    options.flatMap((option) => {
      const isShort = option.length === 2;
      if (word === option || (isShort && /^-\w+$/.test(word) && word.endsWith(option.slice(1)))) {
        return words.slice(at + 1, at + 2);
      }
      const lead = isShort ? option : `${option}=`;
      return word.startsWith(lead) ? [word.slice(lead.length)] : [];
    }),
  );
}
