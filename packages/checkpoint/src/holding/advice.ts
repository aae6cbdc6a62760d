import type { Verdict } from "@keelson/safety";
import { deriveAllowances } from "@keelson/safety";
import type { CheckpointDeps } from "../deps.js";

/** The advice for a hold that is stored, and so can be answered by its id. */
export const adviseApproveCommand: CheckpointDeps["advise"] = ({ id, offers }) =>
  offers
    ? [
        `Do not work around this. Tell the user why, and that "keelson approve ${id}" in a terminal allows it once.`,
        offers.conversation &&
          `"keelson approve ${id} --conversation" allows ${offers.conversation}.`,
        `"keelson approve ${id} --always" allows ${offers.always}.`,
        "Once they have, make the same call again.",
      ]
        .filter(Boolean)
        .join(" ")
    : `The user can release it with "keelson release ${id}".`;

/** The advice for a hold that is not stored. */
export const adviseAllowCommand: CheckpointDeps["advise"] = ({ tool, verdict, offers }) =>
  verdict && offers
    ? `Do not work around this. Tell the user why, and that they can allow ${offers.always}, with: ${formatAllowCommand(tool, verdict)}`
    : "Nothing is stored here, so nobody can release it.";

/** Builds the `keelson allow` command, for a POSIX shell, after which this call would not be held. */
export function formatAllowCommand(tool: string, verdict: Verdict): string {
  const quote = (word: string) =>
    /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  const formatFlag = (name: string, text: string | undefined) =>
    text === undefined ? "" : ` --${name}=${quote(text)}`;
  const commands = deriveAllowances(tool, verdict).map(
    ({ argument, value }) =>
      `keelson allow ${tool.startsWith("-") ? "-- " : ""}${quote(tool)}${formatFlag("argument", argument)}${formatFlag("value", value)}`,
  );
  return [...new Set(commands)].join(" && ");
}
