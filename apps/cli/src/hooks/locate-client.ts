import { readEnvKey } from "../read-env-key.js";
import type { HookOptions } from "./hook-options.js";
import type { HookPayload } from "./payload.js";

/** The folders that a hook's client works in, and its key. */
export function locateClient({ name, env, cwd }: HookOptions, { folder = cwd }: HookPayload) {
  // Claude Code's own folder follows each `cd`, and its MCP server's does not.
  const root = (name === "claude-code" && env.CLAUDE_PROJECT_DIR) || folder;
  return { folder, root, key: readEnvKey(env) || undefined };
}
