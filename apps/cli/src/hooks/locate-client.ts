import { resolve, sep } from "node:path";
import { parseJsonObject, type ToolCall } from "@keelson/core-contracts";
import { readEnvKey } from "../read-env-key.js";
import type { HookOptions } from "./hook-options.js";
import type { HookPayload } from "./payload.js";

/** The folders that a hook's client works in, and its key. */
export function locateClient(
  { name, env, cwd }: HookOptions,
  { folder = cwd, roots }: HookPayload,
) {
  // Claude Code's own folder follows each `cd`, and its MCP server's does not.
  const root = (name === "claude-code" && env.CLAUDE_PROJECT_DIR) || roots[0] || folder;
  return { folder, root, key: readEnvKey(env) || undefined };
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
