import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentClient, ClientHooks, UserMachine } from "./client.js";
import { CURSOR } from "./cursor-gate.js";
import { CLAUDE_CODE, CODEX, GEMINI, VSCODE } from "./gates.js";

/* All that differs between clients, as data. */

const createNestedEntry =
  (unitsPerSecond: number): ClientHooks["entry"] =>
  (command, seconds, more) => ({
    hooks: [{ type: "command", command, timeout: seconds * unitsPerSecond, ...more }],
  });

const toClaudeAnswer: ClientHooks["answer"] = (hookEventName, { context, warning }) =>
  context || warning
    ? {
        systemMessage: warning,
        ...(context && { hookSpecificOutput: { hookEventName, additionalContext: context } }),
      }
    : undefined;

function getAppDataFolder({ env, home, platform }: UserMachine): string {
  if (platform === "darwin") return join(home, "Library", "Application Support");
  return platform === "win32"
    ? env.APPDATA || join(home, "AppData", "Roaming")
    : env.XDG_CONFIG_HOME || join(home, ".config");
}

const DESCRIPTIONS = {
  "claude-code"({ env, home }) {
    const folder = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
    return {
      title: "Claude Code",
      folder,
      nextStep: "Start a new session.",
      servers: {
        file: join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"),
        under: "mcpServers",
        fields: { type: "stdio" },
      },
      hooks: {
        file: join(folder, "settings.json"),
        gate: CLAUDE_CODE,
        entry: createNestedEntry(1),
        answer: toClaudeAnswer,
        turnsFrom: "transcript",
        events: {
          SessionStart: "start",
          UserPromptSubmit: "prompt",
          Stop: "reply",
          PreCompact: "pause",
          SessionEnd: "pause",
        },
      },
    };
  },

  "claude-desktop"(machine) {
    // The Microsoft Store's build keeps its own copy of the roaming folder.
    const packaged = join(
      machine.env.LOCALAPPDATA ?? "",
      "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude",
    );
    const folder =
      machine.platform === "win32" && existsSync(packaged)
        ? packaged
        : join(getAppDataFolder(machine), "Claude");
    return {
      title: "Claude Desktop",
      folder,
      servers: { file: join(folder, "claude_desktop_config.json"), under: "mcpServers" },
      nextStep:
        "Quit it and open it again. It has no hooks, so only what Claude commits is remembered.",
    };
  },

  cursor({ home }) {
    const folder = join(home, ".cursor");
    return {
      title: "Cursor",
      folder,
      nextStep: "Restart it.",
      servers: { file: join(folder, "mcp.json"), under: "mcpServers" },
      hooks: {
        file: join(folder, "hooks.json"),
        header: { version: 1 },
        gate: CURSOR,
        turnsFrom: "payload",
        usesPowerShell: true,
        events: {
          sessionStart: "start",
          beforeSubmitPrompt: "prompt",
          afterAgentResponse: "reply",
        },
        entry: (command, timeout, more) => ({ command, timeout, ...more }),
        answer: (event, { context }) => ({
          additional_context: context,
          ...(event === "beforeSubmitPrompt" && { continue: true }),
        }),
      },
    };
  },

  vscode(machine) {
    const folder = join(getAppDataFolder(machine), "Code", "User");
    return {
      title: "VS Code",
      folder,
      nextStep: "Reload the window, and trust the server when it asks.",
      servers: { file: join(folder, "mcp.json"), under: "servers", fields: { type: "stdio" } },
      hooks: {
        file: join(machine.home, ".copilot", "hooks", "keelson.json"),
        gate: VSCODE,
        turnsFrom: "transcript",
        usesPowerShell: true,
        events: {
          SessionStart: "start",
          UserPromptSubmit: "prompt",
          Stop: "reply",
          PreCompact: "pause",
        },
        entry: (command, timeout) => ({ type: "command", command, timeout }),
        answer: toClaudeAnswer,
      },
    };
  },

  codex({ env, home }) {
    const folder = env.CODEX_HOME || join(home, ".codex");
    return {
      title: "Codex",
      folder,
      nextStep: "Start it, type /hooks, and trust the new ones. Until then they do not run.",
      servers: { file: join(folder, "config.toml"), under: "mcp_servers" },
      hooks: {
        file: join(folder, "hooks.json"),
        gate: CODEX,
        entry: createNestedEntry(1),
        answer: toClaudeAnswer,
        turnsFrom: "payload",
        events: { SessionStart: "start", UserPromptSubmit: "prompt", Stop: "reply" },
      },
    };
  },

  gemini({ env, home }) {
    const folder = join(env.GEMINI_CLI_HOME || home, ".gemini");
    const file = join(folder, "settings.json");
    return {
      title: "Gemini CLI",
      folder,
      nextStep: "Start a new session, in a folder that it trusts.",
      servers: { file, under: "mcpServers" },
      hooks: {
        file,
        gate: GEMINI,
        entry: createNestedEntry(1000),
        answer: toClaudeAnswer,
        turnsFrom: "payload",
        usesPowerShell: true,
        events: { SessionStart: "start", BeforeAgent: "prompt", AfterAgent: "reply" },
      },
    };
  },
} satisfies Record<string, (machine: UserMachine) => AgentClient>;

export type ClientName = keyof typeof DESCRIPTIONS;
export const CLIENT_NAMES = Object.keys(DESCRIPTIONS) as ClientName[];

export const getClient = (name: ClientName, env = process.env): AgentClient =>
  DESCRIPTIONS[name]({ env, home: homedir(), platform: process.platform });
