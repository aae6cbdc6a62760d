import { resolvePath } from "../paths/paths.js";
import type { JsonField } from "../policy/fields.js";
import type { CallSituation } from "../situation.js";

/**
 * Turns an argument into a command line. A list is a program and its arguments, which no shell
 * expands, so each item is quoted. So is each of the `args` that a tool takes beside its command.
 */
export function toCommandLine(fields: readonly JsonField[]): string {
  const quote = (word: unknown) => `'${String(word).replaceAll("'", `'\\''`)}'`;
  const [only] = fields;
  if (!only || fields.length > 1) return fields.map(({ text }) => quote(text)).join(" ");
  const { args } = only.parents.at(-1) ?? {};
  const isBeside = Array.isArray(args) && only.path.at(-1) !== "args";
  return [only.text, ...(isBeside ? args.map(quote) : [])].join(" ");
}

/** Notes that a tool's commands are PowerShell: by its name, or because it is a client's terminal on Windows. */
export function addDialect(tool: string, situation: CallSituation): CallSituation {
  const isOnWindows = /^[a-z]:[/\\]/i.test(situation.folder ?? "") && !/bash|^monitor$/i.test(tool);
  return isOnWindows || /powershell|pwsh/i.test(tool)
    ? { ...situation, dialect: "powershell" }
    : situation;
}

/** A shell tool may take the folder to start in as another argument. */
export function toShellSituation(
  fields: readonly JsonField[],
  situation: CallSituation,
): CallSituation {
  const given = fields.find(
    ({ path }) =>
      path.length === 1 &&
      /^(cwd|work(ing_?)?dir(ectory)?|dir_path|directory)$/i.test(path[0] ?? ""),
  );
  if (!given) return situation;
  return {
    ...situation,
    root: situation.root ?? situation.folder,
    folder: resolvePath(given.text, situation)[0],
  };
}
