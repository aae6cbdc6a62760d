import { hasOption } from "../patterns.js";
import {
  getProgram,
  listOperands,
  listOptionValues,
  type ShellCommand,
  type Words,
} from "../script.js";

/** A git command, apart from the options that come before its subcommand. */
export interface GitCall {
  readonly subcommand: string;
  /** The subcommand and its arguments. */
  readonly words: Words;
  readonly operands: Words;
  /** What `-c` sets, in lower case. */
  readonly settings: Words;
  /** The folder that it works in, from the command's own. Undefined if its repository is named apart from that. */
  readonly folder?: string;
  /** Whether it has one of these options, however that is clustered or shortened. */
  has(...options: string[]): boolean;
}

const VALUED = "-b -B -e -o -s --exclude --source --push-option --repo".split(" ");

export function parseGitCall({ words: given }: ShellCommand): GitCall | undefined {
  const [, dashed] = /^git-(.+)/.exec(getProgram(given)) ?? [];
  if (!dashed && getProgram(given) !== "git") return undefined;
  const all = dashed ? ["git", dashed, ...given.slice(1)] : given;
  let at = 1;
  while (all[at]?.startsWith("-"))
    at += /^(?:-[cC]|--(?:git-dir|work-tree|namespace|config-env))$/.test(all[at] ?? "") ? 2 : 1;
  const globals = all.slice(0, at);
  if (globals.some((word) => /^(?:--help|-h|--version)$/.test(word))) return undefined;

  const settings = listOptionValues(globals, "-c");
  const lead = `alias.${all[at]}=`;
  const alias = settings.findLast((setting) => setting.startsWith(lead))?.slice(lead.length);
  const words = alias
    ? [
        ...alias
          .replace(/^!\s*git\s+/, "")
          .trim()
          .split(/\s+/),
        ...all.slice(at + 1),
      ]
    : all.slice(at);
  const options = words.slice(1, words.includes("--") ? words.indexOf("--") : undefined);
  return {
    subcommand: words[0] ?? "",
    words,
    operands: listOperands(words, VALUED),
    settings: settings.map((setting) => setting.toLowerCase()),
    folder: globals.some((word) => /^--(?:git-dir|work-tree)/.test(word))
      ? undefined
      : listOptionValues(globals, "-C").reduce(
          (from, to) => (/^[/~]/.test(to) ? to : `${from}/${to}`),
          ".",
        ),
    has: (...wanted) => wanted.some((option) => hasOption(option, options)),
  };
}
