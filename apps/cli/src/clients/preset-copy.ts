import { readFile } from "node:fs/promises";
import { parseYaml, sha256, toCanonicalJson } from "@keelson/core-contracts";
import { replaceFile } from "@keelson/runtime";
import { type Policy, PRESETS, parsePolicy, SHORT_CODING_POLICY } from "@keelson/safety";
import { z } from "zod";
import { toBackupPath } from "./settings-files.js";

/* Version 0.1 wrote the whole coding preset into the policy file, where no upgrade reaches it. */

/** Of that file's data, so that line ends, a byte order mark, layout and comments make no difference. */
const RELEASED_DIGEST = "8c8cdbaf82064200f09776704eddd1a512316f7dbf785a94416400d49ef86c8f";

/** Entries of that file that nobody would write by chance. */
const RELEASED_ENTRIES = [
  "{Bash,run_shell_command}",
  "{Edit,MultiEdit,Write,NotebookEdit,write_file,replace}",
  "{WebFetch,web_fetch}",
];

/** Whether a file says exactly what version 0.1 wrote. */
export async function isUneditedCopy(file: string): Promise<boolean> {
  try {
    const data = parseYaml(z.unknown(), await readFile(file, "utf8"), file);
    return sha256(toCanonicalJson(data)) === RELEASED_DIGEST;
  } catch {
    // Whoever reads it as a policy reports that.
    return false;
  }
}

/** Backs the copy up, and puts a file that extends the preset in its place. Returns the backup's path. */
export async function replaceCopy(file: string, backups: string): Promise<string> {
  const backup = toBackupPath(backups, "policy.yaml");
  await replaceFile(backup, await readFile(file));
  await replaceFile(file, SHORT_CODING_POLICY);
  return backup;
}

/** Says what a copy of the coding preset lacks of today's, and what to do. Undefined for any other policy. */
export async function describeStaleCopy(file: string, policy: Policy): Promise<string | undefined> {
  const preset = parsePolicy(PRESETS.coding, "the coding preset");
  const { extends: extended, tools } = policy.definition;
  const known = [...RELEASED_ENTRIES, ...Object.keys(preset.definition.tools)];
  if (extended || !known.some((id) => id.startsWith("{") && id in tools)) return undefined;

  const lacking = listLackingRules(policy, preset);
  if (lacking.length === 0) return undefined;
  const remedy = (await isUneditedCopy(file))
    ? "To move it over, run keelson install again."
    : 'To get them, and those of each upgrade, keep only your own entries in it, and add "extends: coding".';
  return `${file} is a copy of the coding preset that lacks some of today's rules: ${lacking.join("; ")}. ${remedy}`;
}

/** Names the preset's checks that a policy lacks in whole or in part, and the guarded tools that it does not list. */
function listLackingRules(policy: Policy, preset: Policy): string[] {
  const { unlisted, tools } = preset.definition;
  const names = new Set(Object.keys(tools).flatMap((id) => id.replace(/^\{|\}$/g, "").split(",")));
  const unguarded: string[] = [];
  const checks = new Map<string, string>();
  for (const tool of names) {
    const own = new Set(listSettings(policy, tool));
    const lacking = listSettings(preset, tool).filter((setting) => !own.has(setting));
    if (policy.rulesFor(tool).length === 0) unguarded.push(...(lacking.length > 0 ? [tool] : []));
    else
      for (const setting of lacking) {
        const [, check = setting] = /\.(shell\.\w+|\w+)[^ ]*: /.exec(setting) ?? [];
        if (!checks.has(check)) checks.set(check, `${check} for ${tool}`);
      }
  }
  // The other values are stricter than inference.
  const isLeftToClient = policy.definition.unlisted === "client" && unlisted !== "client";
  const more = unguarded.length > 3 ? ` and ${unguarded.length - 3} more tools` : "";
  return [
    ...(isLeftToClient ? [`unlisted: ${unlisted}`] : []),
    ...checks.values(),
    ...(unguarded.length > 0 ? [`entries for ${unguarded.slice(0, 3).join(", ")}${more}`] : []),
  ];
}

/** Lists what a tool's entries check its arguments for, each as `command.shell.ask: sudo`. */
function listSettings(policy: Policy, tool: string): string[] {
  const flatten = (path: string, value: unknown): string[] =>
    typeof value === "object" && value !== null
      ? Object.entries(value).flatMap(([key, one]) =>
          flatten(Array.isArray(value) ? path : `${path}.${key}`, one),
        )
      : [`${path}: ${value}`];
  return policy
    .rulesFor(tool)
    .flatMap((rule) => rule.arguments.flatMap(([name, checks]) => flatten(name, checks)))
    .filter((setting) => !/\.(?:known|under|allow|otherwise): /.test(setting));
}
