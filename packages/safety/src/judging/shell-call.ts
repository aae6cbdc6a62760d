import { placesOf } from "../paths/paths.js";
import type { Field } from "../policy/fields.js";
import type { Situation } from "../situation.js";

/**
 * Turns an argument into a command line. A list is a program and its arguments, which no shell
 * expands, so each item is quoted.
 */
export const commandLineOf = (fields: readonly Field[]) =>
  fields.length === 1
    ? (fields[0]?.text ?? "")
    : fields.map(({ text }) => `'${text.replaceAll("'", `'\\''`)}'`).join(" ");

/** A shell tool may take the folder to start in as another argument. */
export function shellSituation(fields: readonly Field[], situation: Situation): Situation {
  const given = fields.find(
    ({ path }) =>
      path.length === 1 &&
      /^(cwd|work(ing_?)?dir(ectory)?|dir_path|directory)$/i.test(path[0] ?? ""),
  );
  if (!given) return situation;
  return {
    ...situation,
    root: situation.root ?? situation.folder,
    folder: placesOf(given.text, situation)[0],
  };
}
