import { resolve, sep } from "node:path";
import { parseJsonObject, type ToolCall } from "@keelson/core-contracts";
import { readEnvKey } from "../read-env-key.js";
import type { HookOptions } from "./hook-options.js";
import type { HookPayload } from "./payload.js";

/** The folders that a hook's client works in, and its key. */
export function locateClient(hook: HookOptions, payload: HookPayload) {
  const { folder = hook.cwd, roots } = payload;
  const root = findStartFolder(hook, payload) || roots[0] || folder;
  return { folder, root, key: readEnvKey(hook.env) || undefined };
}

/** Where the conversation was started, for a client whose payload names the folder that a command has moved to. */
function findStartFolder({ name, env, cwd }: HookOptions, { call, transcript }: HookPayload) {
  if (name === "claude-code") return env.CLAUDE_PROJECT_DIR;
  // Codex starts a hook in that folder. One that something else has started may be anywhere.
  const isFromCodex = env.CODEX_MANAGED_PACKAGE_ROOT || /[/\\]rollout-/.test(transcript ?? "");
  return name === "codex" && call && isFromCodex ? cwd : undefined;
}

/** In a workspace of several folders, the one that a call works in. */
export function findWorkspaceRoot({ roots, folder = "" }: HookPayload, call?: ToolCall) {
  if (roots.length < 2) return undefined;
  const { file_path, path, working_directory, cwd } = parseJsonObject(call?.arguments ?? "") ?? {};
  const named = [file_path, path, working_directory, cwd].find(
    (one) => one && typeof one === "string",
  );
  const place = resolve(folder, String(named ?? "")) + sep;
  return roots.find((root) => place.startsWith(resolve(root) + sep));
}
