import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { coreFault } from "@keelson/core-contracts";
import type { ClientName } from "../clients/clients.js";
import { readSettings } from "../clients/settings-files.js";
import { planGeminiLaunch } from "./gemini-launch.js";
import type { LaunchPlan, LaunchRequest } from "./launch-request.js";

/* How to give each client hooks and a server for one process, without changing its user's settings. */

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

  gemini: planGeminiLaunch,
};

function toInlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toInlineToml)}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value).map(([name, item]) => `${JSON.stringify(name)}=${toInlineToml(item)}`)}}`;
}
