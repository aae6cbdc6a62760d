import type { Verdict } from "@keelson/safety";
import { deriveAllowances } from "@keelson/safety";
import type { CheckpointDeps } from "../deps.js";

/** Where holds are kept in the user's store. */
export const adviseById: CheckpointDeps["advise"] = ({ id, verdict }) =>
  verdict
    ? `The user can allow it once with "keelson approve ${id}", or from now on with "keelson approve ${id} --always". Then make the same call again.`
    : `The user can release it with "keelson release ${id}".`;

/** Where they are not. */
export const adviseByValue: CheckpointDeps["advise"] = ({ tool, verdict }) =>
  verdict
    ? `The user can allow it from now on with: ${allowCommand(tool, verdict)}`
    : "Nothing is stored here, so nobody can release it.";

/** A command line, for a POSIX shell, after which this call would not be held. */
export function allowCommand(tool: string, verdict: Verdict): string {
  const quoted = (word: string) =>
    /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  const flag = (name: string, text: string | undefined) =>
    text === undefined ? "" : ` --${name}=${quoted(text)}`;
  const commands = deriveAllowances(tool, verdict).map(
    ({ argument, value }) =>
      `keelson allow ${tool.startsWith("-") ? "-- " : ""}${quoted(tool)}${flag("argument", argument)}${flag("value", value)}`,
  );
  return [...new Set(commands)].join(" && ");
}
