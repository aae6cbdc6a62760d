import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../setup/run.js";
import { NOTICE, table } from "./markdown.js";

/**
 * @typedef {{ flags: string, description: string, default?: unknown, choices?: string[] }} Flag
 * @typedef {{ name: string, group: string, operands: string[], description: string, flags: Flag[] }} Command
 */

export const bin = join(root, "apps/cli/bin/keelson.js");

/** @returns {Command[]} */
export const commands = () =>
  JSON.parse(execFileSync(process.execPath, [bin, "help", "--all", "--json"], { encoding: "utf8" }))
    .commands;

export function commandsPage() {
  const all = commands();
  return [
    "# Commands",
    NOTICE,
    "",
    "Each also takes `--json` and `--help`. [Hosts](../hosts.md) has the variables and the exit codes.",
    ...all.flatMap((command, at) => [
      ...(command.group === all[at - 1]?.group ? [] : ["", `## ${command.group}`]),
      ...sectionFor(command),
    ]),
  ];
}

/** @param {Command} command */
function sectionFor({ name, operands, description, flags }) {
  const rows = flags.map((flag) => [
    `\`${flag.flags}\``,
    `${flag.default ?? ""}`,
    `${flag.description}${flag.choices ? ` One of ${flag.choices.join(", ")}.` : ""}`.trim(),
  ]);
  return [
    "",
    `### \`${["keelson", name, ...operands].join(" ")}\``,
    "",
    description,
    ...(rows.length > 0 ? ["", ...table([["Flag", "Default", "Meaning"], ...rows])] : []),
  ];
}
