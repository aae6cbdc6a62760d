import { existsSync } from "node:fs";
import { join } from "node:path";
import { coreFault } from "@keelson/core-contracts";
import { openHome, readPolicy, replaceFile } from "@keelson/runtime";
import { judgeTool, SHORT_CODING_POLICY } from "@keelson/safety";
import { confirm, hasTerminal } from "../terminal/ask.js";
import { print, printJson } from "../terminal/print.js";
import { findAdoptionProblem } from "./adopted-servers.js";
import type { AgentClient } from "./client.js";
import { type ClientName, getClient } from "./clients.js";
import { createLauncher } from "./launcher.js";
import { offerImport } from "./offer-import.js";
import { isUneditedCopy, replaceCopy } from "./preset-copy.js";
import { parseUserServers } from "./server-edit.js";
import { archiveSetUp, type ClientSetUp, readSetUp, writeSetUp } from "./set-up.js";
import { createSettingsEdits } from "./settings-edits.js";
import {
  applyChange,
  formatDiff,
  type InstallDirection,
  planChanges,
  readSettings,
} from "./settings-files.js";

export interface InstallOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
  readonly guard?: boolean;
  readonly observe?: boolean;
  readonly memoryOnly?: boolean;
  readonly proxy?: boolean;
  /** Whether to import the client's past sessions. If it is not given, the user is asked. */
  readonly import?: boolean;
}

export function prepareInstall(
  home: string,
  name: ClientName,
  setUp = readSetUp(home, name) ?? { guard: "enforce" },
) {
  const client = getClient(name);
  const launcher = createLauncher(home, name);
  const backups = join(home, "backups", name);
  const changes = (direction: InstallDirection) =>
    planChanges(createSettingsEdits(client, launcher, setUp), direction, backups);
  return { client, launcher, backups, setUp, changes };
}

/** Applies the command's flags on top of the set-up that was installed before. */
async function resolveSetUp(
  home: string,
  name: ClientName,
  { guard, observe, memoryOnly, proxy }: InstallOptions,
) {
  const { client, setUp: earlier } = prepareInstall(home, name);
  const setUp: ClientSetUp = {
    ...earlier,
    guard: memoryOnly ? "off" : observe ? "observe" : guard ? "enforce" : earlier.guard,
  };
  const notes: string[] = [];
  const servers = proxy
    ? parseUserServers(client.servers, await readSettings(client.servers.file))
    : {};
  if (proxy) setUp.adopted = { ...earlier.adopted };
  for (const [server, entry] of Object.entries(servers)) {
    const why = findAdoptionProblem(entry);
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
      `The coding preset infers each tool's rule. To add your own, draft them with: keelson policy init --client ${name} --print`,
    );
  return { setUp, notes };
}

/** Whether the coding preset has to be written. Throws if the existing policy would deny the agent its own shell. */
function needsPresetPolicy(
  file: string,
  { hooks, title }: AgentClient,
  { guard, adopted }: ClientSetUp,
): boolean {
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
  const advice = 'Add "extends: coding" to it, or install with --observe or --memory-only.';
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

/** Shows the change to a client's settings, asks for confirmation if there is a terminal, and applies the change. */
export async function changeInstallation(
  direction: InstallDirection,
  name: ClientName,
  options: InstallOptions,
  signal: AbortSignal,
) {
  const home = await openHome(process.env);
  const isInstalling = direction === "install";
  const { setUp, notes } = await resolveSetUp(home, name, options);
  const { client, launcher, backups, changes } = prepareInstall(home, name, setUp);
  const policy = join(home, "policy.yaml");
  const writesPolicy = isInstalling && needsPresetPolicy(policy, client, setUp);
  const movesPolicy = isInstalling && (await isUneditedCopy(policy));
  if (movesPolicy)
    notes.push(
      `${policy} is an unedited copy of an earlier coding preset. It will say "extends: coding" instead, so that upgrades reach it.`,
    );
  const say = (...lines: string[]) => options.json || lines.length === 0 || print(lines);
  const planned = await changes(direction);
  if (!isInstalling && !setUp.adopted && planned.some(({ before }) => before.includes("--proxy")))
    notes.push(
      `The servers that Keelson fronted cannot be put back, since ${join(home, "clients")} has no record of them. Copy that folder from the home that installed it, or add them to ${client.title} again.`,
    );
  const diffs = planned.map((change) => ({ file: change.file, diff: formatDiff(change) }));

  say(...diffs.flatMap(({ diff }) => [diff, ""]));
  if (isInstalling) {
    const carried =
      launcher.carried.length > 0
        ? `, and will keep today's ${launcher.carried.join(" and ")}`
        : "";
    say(
      `It runs from a copy of Keelson and Node in ${launcher.folder}${carried}.`,
      ...(client.hooks?.gate ? [MODES[setUp.guard]] : []),
      ...(writesPolicy ? [`There is no policy, so ${policy} will extend the coding preset.`] : []),
    );
  }
  say(...notes);
  if (options.dryRun) {
    say("Nothing was changed.");
    return options.json && printJson({ client: name, changes: diffs, applied: false, notes });
  }
  if (
    (planned.length > 0 || movesPolicy) &&
    !options.yes &&
    hasTerminal() &&
    !(await confirm("Go on?", signal))
  ) {
    throw coreFault("invalid_input", "Nothing was changed.");
  }

  const saved: string[] = [];
  if (isInstalling) {
    await launcher.install().then(launcher.check);
    if (launcher.isNodeLinked()) {
      notes.push(
        "This Node cannot be copied, so it is linked to. After you upgrade Node, install again.",
      );
      say(...notes.slice(-1));
    }
    if (writesPolicy) await replaceFile(policy, SHORT_CODING_POLICY);
    // Only the copy of Keelson that has just been installed can read the new file.
    if (movesPolicy) saved.push(await replaceCopy(policy, backups));
    // The adopted servers are recorded before they are removed from the client's file.
    await writeSetUp(home, name, setUp);
  }
  // The files are read again, since the client may have changed them while the user was being asked.
  for (const change of await changes(direction)) {
    const backup = await applyChange(change, direction, backups);
    if (backup) saved.push(backup);
  }
  if (!isInstalling) await launcher.uninstall().then(() => archiveSetUp(home, name, backups));

  const removed =
    planned.length > 0
      ? `Removed from ${client.title}. Your memory is untouched.`
      : `${client.title} does not have Keelson.`;
  say(
    ...(saved.length > 0 ? [`The files as they were are in ${backups}.`] : []),
    isInstalling ? `${client.title} is set up. ${client.nextStep}` : removed,
  );
  const sessions = isInstalling ? await offerImport(name, options, signal) : undefined;
  say(...(sessions?.lines ?? []));
  const made = { client: name, changes: diffs, applied: true, backups: saved, notes };
  return options.json && printJson({ ...made, sessions: sessions?.outcome });
}
