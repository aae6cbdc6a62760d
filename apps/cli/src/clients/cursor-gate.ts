import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseJsonObject, sha256 } from "@keelson/core-contracts";
import { resolveHome } from "@keelson/runtime/gate";
import { MARK_NOTICE } from "@keelson/safety";
import type { GateHooks } from "./client.js";
import { describeUnhidden, formatAsReason, formatMcpName } from "./gates.js";

const MCP_PREFIX = "MCP:";

const deny = (message: string) => ({
  permission: "deny",
  // The editor gives the model the second, and the command line gives it the first.
  user_message: message,
  agent_message: message,
});

/**
 * Cursor accepts "ask" and does not always enforce it, so a held call is refused. It names an MCP tool's server only to
 * `beforeMCPExecution`, and shows a file's text only to `beforeReadFile`.
 */
export const CURSOR: GateHooks = {
  before: ["preToolUse", "beforeMCPExecution"],
  alsoBefore: ["beforeShellExecution", "beforeReadFile"],
  after: ["postToolUse", "postToolUseFailure", "beforeReadFile"],
  asks: false,
  shell: "Shell",
  failClosed: { failClosed: true },
  // With `failClosed`, an empty answer counts as a failure.
  silence: {},
  stop: (_, reason) => deny(reason),

  findBetterEvent({ event, call }) {
    if (event === "preToolUse")
      return call?.name.startsWith(MCP_PREFIX) ? "beforeMCPExecution" : undefined;
    return event === "beforeMCPExecution" ? undefined : "preToolUse";
  },

  readCall({ event, call, server, command, file, cwd }, env) {
    if (event === "beforeShellExecution")
      return command
        ? { id: "", name: "Shell", arguments: JSON.stringify({ command, cwd }) }
        : undefined;
    if (event === "beforeReadFile")
      return file
        ? { id: "", name: "Read", arguments: JSON.stringify({ file_path: file }) }
        : undefined;
    const namesServer = event === "beforeMCPExecution";
    if (!call || !(namesServer || call.name.startsWith(MCP_PREFIX))) return call;

    const tool = namesServer ? call.name : call.name.slice(MCP_PREFIX.length);
    const note = join(resolveHome(env), "clients", "cursor-servers", sha256(tool).slice(0, 32));
    if (namesServer && server) keepServer(note, server);
    // Only some of a call's events have its id, so none is used.
    return { ...call, id: "", name: formatMcpName(server ?? readServer(note) ?? "unknown", tool) };
  },

  readResult({ result, error, wasDenied }) {
    if (wasDenied) return undefined;
    if (error !== undefined) return { value: error, isError: true };
    const parsed = typeof result === "string" ? parseJsonObject(result) : undefined;
    return { value: parsed ?? result ?? "", isError: parsed?.isError === true };
  },

  replace(admitted, { event, call }) {
    const { admission, value, handle, withheld } = admitted;
    if (event === "beforeReadFile") {
      // This is the whole file, of which the model may have asked for a few lines.
      const isOnlyLong =
        admission.outcome === "quarantine" &&
        admission.reason === "too_large" &&
        !/\[redacted [\w -]{1,40} credential\]/.test(withheld ?? "");
      return isOnlyLong ? undefined : deny(formatAsReason(admitted));
    }
    if (event !== "postToolUse" || !call?.name.startsWith(MCP_PREFIX)) {
      const warning = describeUnhidden(admitted, "Cursor");
      return warning ? { additional_context: `${warning} Tell the user.` } : undefined;
    }
    return {
      updated_mcp_tool_output:
        typeof value === "string" ? { content: [{ type: "text", text: value }] } : value,
      additional_context: handle ? undefined : MARK_NOTICE,
    };
  },
};

/** Notes which server a tool was last called on, for the hook after that call. */
function keepServer(note: string, server: string): void {
  if (readServer(note) === server) return;
  mkdirSync(dirname(note), { recursive: true, mode: 0o700 });
  writeFileSync(note, server);
}

function readServer(note: string): string | undefined {
  try {
    return readFileSync(note, "utf8") || undefined;
  } catch {
    return undefined;
  }
}
