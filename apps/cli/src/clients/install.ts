import { join } from "node:path";
import { coreFault } from "@keelson/core-contracts";
import { openHome } from "@keelson/runtime";
import { confirm, hasTerminal } from "../terminal/ask.js";
import { print, printJson } from "../terminal/print.js";
import { type ClientName, clientNamed } from "./clients.js";
import { editsFor } from "./edits.js";
import { launcherFor } from "./launcher.js";
import { apply, changesFor, type Direction, diffOf } from "./settings-files.js";

export interface InstallOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
}

export function setUpFor(home: string, name: ClientName) {
  const client = clientNamed(name);
  const launcher = launcherFor(home, name);
  const backups = join(home, "backups", name);
  return {
    client,
    launcher,
    backups,
    changes: (direction: Direction) => changesFor(editsFor(client, launcher), direction, backups),
  };
}

/** Shows the change to a client's settings, asks if there is anyone to ask, and makes it. */
export async function changeClient(
  direction: Direction,
  name: ClientName,
  options: InstallOptions,
  signal: AbortSignal,
) {
  const { client, launcher, backups, changes } = setUpFor(await openHome(process.env), name);
  const say = (...lines: string[]) => options.json || lines.length === 0 || print(lines);
  const planned = await changes(direction);
  const diffs = planned.map((change) => ({ file: change.file, diff: diffOf(change) }));

  say(...diffs.flatMap(({ diff }) => [diff, ""]));
  if (direction === "install") {
    const carried =
      launcher.carried.length > 0
        ? `, and will keep today's ${launcher.carried.join(" and ")}`
        : "";
    say(`It runs from a copy of Keelson and Node in ${launcher.folder}${carried}.`);
  }
  if (options.dryRun) {
    say("Nothing was changed.");
    return options.json && printJson({ client: name, changes: diffs, applied: false });
  }
  if (planned.length > 0 && !options.yes && hasTerminal() && !(await confirm("Go on?", signal))) {
    throw coreFault("invalid_input", "Nothing was changed.");
  }

  if (direction === "install") await launcher.install().then(launcher.check);
  const saved: string[] = [];
  // Read again, since the client may have written its settings while the question stood.
  for (const change of await changes(direction))
    saved.push(...[(await apply(change, direction, backups)) ?? []].flat());
  if (direction === "uninstall") await launcher.uninstall();

  const removed =
    planned.length > 0
      ? `Removed from ${client.title}. Your memory is untouched.`
      : `${client.title} does not have Keelson.`;
  say(
    ...(saved.length > 0 ? [`The files as they were are in ${backups}.`] : []),
    direction === "install" ? `${client.title} is set up. ${client.afterwards}` : removed,
  );
  return options.json && printJson({ client: name, changes: diffs, applied: true, backups: saved });
}
