import { existsSync } from "node:fs";
import { mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { coreFault } from "@keelson/core-contracts";
import type { Environment } from "@keelson/runtime";
import type { AgentClient } from "../clients/client.js";
import type { ClientName } from "../clients/clients.js";
import { parseJsonSettings } from "../clients/json-settings.js";
import { readSettings } from "../clients/settings-files.js";

/* How to give each client hooks and a server for one process, without changing its user's settings. */

export interface LaunchRequest {
  readonly client: AgentClient;
  /** The user's own arguments. */
  readonly given: readonly string[];
  /** A temporary folder for this run's files. */
  readonly folder: string;
  /** What the client lacks: the entries for each event, and Keelson's server. */
  readonly hooks: Readonly<Record<string, object[]>>;
  readonly server?: object;
}

export interface LaunchPlan {
  readonly args?: string[];
  readonly env?: Environment;
  readonly warning?: string;
}

export const LAUNCHES: Partial<Record<ClientName, (run: LaunchRequest) => Promise<LaunchPlan>>> = {
  async "claude-code"({ given, folder, hooks, server }) {
    const isLacking = Object.keys(hooks).length > 0;
    const clash = given.find(
      (word) => word === "--bare" || (isLacking && /^--settings\b/.test(word)),
    );
    if (clash)
      throw coreFault("invalid_input", `${clash} would turn Keelson's hooks off. Leave it out.`);
    const file = join(folder, "settings.json");
    await writeFile(file, JSON.stringify({ hooks }));
    const servers = server
      ? [`--mcp-config=${JSON.stringify({ mcpServers: { keelson: server } })}`]
      : [];
    return { args: [...(isLacking ? ["--settings", file] : []), ...servers] };
  },

  /** Codex silently skips a hook until its user has trusted the hook, which Keelson cannot do for them. */
  async codex({ client, given, hooks, server }) {
    const settings = [
      ...Object.entries(hooks).map(([event, list]) => [`hooks.${event}`, list]),
      ...(server ? [["mcp_servers.keelson", server]] : []),
    ];
    const args = settings.flatMap(([name, value]) => ["-c", `${name}=${toInlineToml(value)}`]);
    const source = Object.keys(hooks).length > 0 ? "<session-flags>/config.toml" : "hooks.json";
    const isTrusted =
      given.includes("--dangerously-bypass-hook-trust") ||
      (await readSettings(client.servers.file)).includes(`${source}:pre_tool_use:`);
    if (isTrusted) return { args };
    if (!given.some((word) => word === "exec" || word === "e"))
      return { args, warning: "Codex checks NO call until you type /hooks and trust Keelson's." };
    throw coreFault(
      "invalid_input",
      "Codex would skip Keelson's hooks. Run keelson manage -- codex once, type /hooks and trust them.",
    );
  },

  /**
   * Gemini CLI reads extra settings only from files that root owns. So it gets a temporary home,
   * with changed settings and links to the rest of its real home.
   */
  async gemini({ client, folder, hooks, server }) {
    if (Object.keys(hooks).length === 0) return {};
    const copy = join(folder, ".gemini");
    await mkdir(copy);
    for (const name of existsSync(client.folder) ? await readdir(client.folder) : []) {
      if (name !== "settings.json") await symlink(join(client.folder, name), join(copy, name));
    }
    const settings = parseJsonSettings(
      client.servers.file,
      await readSettings(client.servers.file),
    );
    for (const [event, list] of Object.entries(hooks))
      settings.set(["hooks", event], [...settings.list(["hooks", event]), ...list]);
    if (server) settings.set(["mcpServers", "keelson"], server);
    await writeFile(join(copy, "settings.json"), settings.text(), { mode: 0o600 });
    return { env: { GEMINI_CLI_HOME: folder } };
  },
};

function toInlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toInlineToml)}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value).map(([name, item]) => `${JSON.stringify(name)}=${toInlineToml(item)}`)}}`;
}
