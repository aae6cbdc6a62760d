import { existsSync } from "node:fs";
import { cp, mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { replaceFile } from "@keelson/runtime";
import { createJsonEdit, type JsonSettings, parseJsonSettings } from "../clients/json-settings.js";
import { readSettings } from "../clients/settings-files.js";
import type { LaunchPlan, LaunchRequest } from "./launch-request.js";

const SETTINGS = "settings.json";

/**
 * Gemini CLI reads extra settings only from files that root owns. So it gets a temporary home,
 * with changed settings and links to the rest of its real home.
 */
export async function planGeminiLaunch(request: LaunchRequest): Promise<LaunchPlan> {
  const { client, folder, hooks, server } = request;
  if (Object.keys(hooks).length === 0) return {};
  const copy = join(folder, ".gemini");
  await mkdir(copy);
  for (const name of existsSync(client.folder) ? await readdir(client.folder) : []) {
    if (name !== SETTINGS) await symlink(join(client.folder, name), join(copy, name));
  }
  const { file } = client.servers;
  const settings = parseJsonSettings(file, await readSettings(file));
  for (const [event, list] of Object.entries(hooks))
    settings.set(["hooks", event], [...settings.list(["hooks", event]), ...list]);
  if (server) settings.set(["mcpServers", "keelson"], server);
  await writeFile(join(copy, SETTINGS), settings.text(), { mode: 0o600 });
  return {
    env: { GEMINI_CLI_HOME: folder },
    finish: () => keepChanges(request, copy, settings.get([])),
  };
}

/** Carries over to the real home what the client wrote in the temporary one, such as a sign-in or a setting. */
async function keepChanges({ client, hooks }: LaunchRequest, copy: string, started: unknown) {
  for (const entry of await readdir(copy, { withFileTypes: true }))
    if (entry.name !== SETTINGS && !entry.isSymbolicLink())
      await cp(join(copy, entry.name), join(client.folder, entry.name), { recursive: true });

  const { file } = client.servers;
  const ended = parseJsonSettings(file, await readSettings(join(copy, SETTINGS))).get([]);
  const added = Object.values(hooks).flat();
  const isUsers = (item: unknown) => !added.some((own) => isDeepStrictEqual(own, item));

  function carryOver(real: JsonSettings, path: string[], before: unknown, after: unknown): void {
    if (isDeepStrictEqual(before, after)) return;
    if (!isObject(before) || !isObject(after))
      real.set(path, Array.isArray(after) ? after.filter(isUsers) : after);
    else
      for (const name of Object.keys({ ...before, ...after }))
        carryOver(real, [...path, name], before[name], after[name]);
  }
  const text = await readSettings(file);
  const changed = createJsonEdit(file, (real) =>
    carryOver(real, [], structuredClone(started), structuredClone(ended)),
  )(text);
  if (changed !== text) await replaceFile(file, changed);
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
