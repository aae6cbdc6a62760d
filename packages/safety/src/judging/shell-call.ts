import { resolvePath } from "../paths/paths.js";
import type { JsonField } from "../policy/fields.js";
import type { CallSituation } from "../situation.js";

/**
 * Turns an argument into a command line. A list is a program and its arguments, which no shell
 * expands, so each item is quoted.
 */
export const toCommandLine = (fields: readonly JsonField[]) =>
  fields.length === 1
    ? (fields[0]?.text ?? "")
    : fields.map(({ text }) => `'${text.replaceAll("'", `'\\''`)}'`).join(" ");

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
