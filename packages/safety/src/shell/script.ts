/** A placeholder for text that is unknown until the command runs. No real argument can contain NUL. */
export const UNKNOWN = "\0";

export const isKnown = (word: string) => !word.includes(UNKNOWN);
export const showUnknowns = (text: string) => text.replaceAll(UNKNOWN, "…");

/** One program, as the shell would start it. */
export interface ShellCommand {
  /** The program and its arguments, expanded as far as possible. A glob stays as it is. */
  readonly words: Words;
  /** Each folder that the command could run in. */
  readonly folders: readonly string[];
  readonly redirects: readonly { readonly path: string; readonly writes: boolean }[];
  /** The text of a here-document or a here-string. */
  readonly input?: string;
  /** The earlier commands of its pipeline, whose output may reach its input. */
  readonly upstream?: readonly ShellCommand[];
  /** The commands in its `$(…)` and `<(…)`, whose output may reach its words. */
  readonly substituted?: readonly ShellCommand[];
  /** Its words and its input with no values filled in: a variable is `\0NAME\0`, and a substitution is `\0(`. */
  readonly typed?: Words;
}

/** All that a command line could run, whichever way its conditions go. */
export interface ShellScript {
  /** The command line as it was given. */
  readonly line: string;
  readonly commands: ShellCommand[];
  /** The environment variables that the line sets for programs, as `NAME=value`. */
  readonly settings: string[];
  /** Reasons why the list of commands may be incomplete. */
  readonly doubts: string[];
  /** The first command of a loop or a function that starts processes without end. */
  endlessSpawner?: ShellCommand;
}

/** A program and its arguments. */
export type Words = readonly string[];

export const hasWord = (words: Words, option: RegExp) => words.some((word) => option.test(word));

/** The program's name in lower case, without its folder or `.exe`. */
export const getProgram = ([first = ""]: readonly string[]) =>
  first
    .slice(first.lastIndexOf("/") + 1)
    .toLowerCase()
    .replace(/\.exe$/, "");

/** The words after the program that are not options. `valued` options take the next word too. */
export function listOperands(words: Words, valued: readonly string[] = []): string[] {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const isOperand = (word: string, at: number) =>
    at > 0 &&
    (at > end || (at < end && !word.startsWith("-") && !valued.includes(words[at - 1] ?? "")));
  return words.filter(isOperand);
}

/** The values of the given options, written as `-o x`, `-so x`, `-ox` or `--output=x`. */
export function listOptionValues(words: Words, ...options: string[]): string[] {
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
