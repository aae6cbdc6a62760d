import { existsSync } from "node:fs";
import { join } from "node:path";
import { coreFault } from "@keelson/core-contracts";
import { openHome, readPolicy, replaceFile } from "@keelson/runtime/internal";
import { judgeTool, PRESETS } from "@keelson/safety";
import { confirm, hasTerminal } from "../terminal/ask.js";
import { print, printJson } from "../terminal/print.js";
import { whyNotAdopt } from "./adopted-servers.js";
import type { Client } from "./client.js";
import { type ClientName, clientNamed } from "./clients.js";
import { editsFor } from "./edits.js";
import { launcherFor } from "./launcher.js";
import { serversIn } from "./server-edit.js";
import { readSetUp, retireSetUp, type SetUp, writeSetUp } from "./set-up.js";
import { apply, changesFor, type Direction, diffOf, readSettings } from "./settings-files.js";

export interface InstallOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
  readonly guard?: boolean;
  readonly observe?: boolean;
  readonly memoryOnly?: boolean;
  readonly proxy?: boolean;
}

export function setUpFor(
  home: string,
  name: ClientName,
  setUp = readSetUp(home, name) ?? { guard: "enforce" },
) {
  const client = clientNamed(name);
  const launcher = launcherFor(home, name);
  const backups = join(home, "backups", name);
  const changes = (direction: Direction) =>
    changesFor(editsFor(client, launcher, setUp), direction, backups);
  return { client, launcher, backups, setUp, changes };
}

/** What is asked for now, on top of what was installed before. */
async function wanted(
  home: string,
  name: ClientName,
  { guard, observe, memoryOnly, proxy }: InstallOptions,
) {
  const { client, setUp: earlier } = setUpFor(home, name);
  const setUp: SetUp = {
    ...earlier,
    guard: memoryOnly ? "off" : observe ? "observe" : guard ? "enforce" : earlier.guard,
  };
  const notes: string[] = [];
  const servers = proxy ? serversIn(client.servers, await readSettings(client.servers.file)) : {};
  if (proxy) setUp.adopted = { ...earlier.adopted };
  for (const [server, entry] of Object.entries(servers)) {
    const why = whyNotAdopt(entry);
    if (why) notes.push(`${server} stays with ${client.title}: ${why}`);
    else {
      setUp.adopted = { ...setUp.adopted, [server]: entry };
      if (!entry.command)
        notes.push(`If ${server} uses OAuth, sign in once more with: keelson login ${server}`);
    }
  }
  if (proxy)
    notes.push(
      `Keelson fronts: ${Object.keys(setUp.adopted ?? {}).join(", ") || "no server"}. The client's own rules for those tools must now name the server keelson.`,
      `A tool is checked only once the policy has a rule for it. Draft those with: keelson policy init --client ${name} --print`,
    );
  return { setUp, notes };
}

/** Whether the coding preset has to be written. A policy that would lock the user out of their agent is refused. */
function lacksPolicy(file: string, { hooks, title }: Client, { guard, adopted }: SetUp): boolean {
  const shell = guard === "off" ? undefined : hooks?.gate?.shell;
  if (!existsSync(file)) return shell !== undefined || adopted !== undefined;
  if (!shell || guard === "observe") return false;
  const policy = readPolicy(file);
  if (
    policy.definition.mode === "observe" ||
    judgeTool(policy, shell).reason !== "no_rule_matches" ||
    policy.definition.unlisted !== "deny"
  )
    return false;
  const advice =
    'Add "unlisted: client" or the entries of "keelson policy init --from coding --print", or install with --observe or --memory-only.';
  throw coreFault(
    "file_unusable",
    `${file} would deny ${title}'s own tools, such as ${shell}. ${advice}`,
  );
}

const MODES = {
  enforce:
    "Its tool calls will pass the checkpoint, and be journaled with their results. For less, use --observe or --memory-only.",
  observe:
    "ONLY OBSERVING: its tool calls will be judged and journaled, and none will be stopped. To enforce, install with --guard.",
  off: "It gets memory only. For the checkpoint too, install with --guard.",
};

/** Shows the change to a client's settings, asks if there is anyone to ask, and makes it. */
export async function changeClient(
  direction: Direction,
  name: ClientName,
  options: InstallOptions,
  signal: AbortSignal,
) {
  const home = await openHome(process.env);
  const isInstalling = direction === "install";
  const { setUp, notes } = await wanted(home, name, options);
  const { client, launcher, backups, changes } = setUpFor(home, name, setUp);
  const policy = join(home, "policy.yaml");
  const writesPolicy = isInstalling && lacksPolicy(policy, client, setUp);
  const say = (...lines: string[]) => options.json || lines.length === 0 || print(lines);
  const planned = await changes(direction);
  if (!isInstalling && !setUp.adopted && planned.some(({ before }) => before.includes("--proxy")))
    notes.push(
      `The servers that Keelson fronted cannot be put back, since ${join(home, "clients")} has no record of them. Copy that folder from the home that installed it, or add them to ${client.title} again.`,
    );
  const diffs = planned.map((change) => ({ file: change.file, diff: diffOf(change) }));

  say(...diffs.flatMap(({ diff }) => [diff, ""]));
  if (isInstalling) {
    const carried =
      launcher.carried.length > 0
        ? `, and will keep today's ${launcher.carried.join(" and ")}`
        : "";
    say(
      `It runs from a copy of Keelson and Node in ${launcher.folder}${carried}.`,
      ...(client.hooks?.gate ? [MODES[setUp.guard]] : []),
      ...(writesPolicy ? [`There is no policy, so the coding preset goes in ${policy}.`] : []),
    );
  }
  say(...notes);
  if (options.dryRun) {
    say("Nothing was changed.");
    return options.json && printJson({ client: name, changes: diffs, applied: false, notes });
  }
  if (planned.length > 0 && !options.yes && hasTerminal() && !(await confirm("Go on?", signal))) {
    throw coreFault("invalid_input", "Nothing was changed.");
  }

  if (isInstalling) {
    await launcher.install().then(launcher.check);
    if (launcher.isNodeLinked()) {
      notes.push(
        "This Node cannot be copied, so it is linked to. After you upgrade Node, install again.",
      );
      say(...notes.slice(-1));
    }
    if (writesPolicy) await replaceFile(policy, PRESETS.coding);
    // Before a server's entry leaves the client's file.
    await writeSetUp(home, name, setUp);
  }
  const saved: string[] = [];
  // Read again, since the client may have written its settings while the question stood.
  for (const change of await changes(direction))
    saved.push(...[(await apply(change, direction, backups)) ?? []].flat());
  if (!isInstalling) await launcher.uninstall().then(() => retireSetUp(home, name, backups));

  const removed =
    planned.length > 0
      ? `Removed from ${client.title}. Your memory is untouched.`
      : `${client.title} does not have Keelson.`;
  say(
    ...(saved.length > 0 ? [`The files as they were are in ${backups}.`] : []),
    isInstalling ? `${client.title} is set up. ${client.afterwards}` : removed,
  );
  return (
    options.json &&
    printJson({ client: name, changes: diffs, applied: true, backups: saved, notes })
  );
}
