import { parseJsonObject, type ToolCall } from "@keelson/core-contracts";
import type { ToolStepResult } from "@keelson/runs";
import { toPosixPath, UNKNOWN_ROOT } from "./paths.js";
import { findToolRole, readCall } from "./read-call.js";
import { listTellingLines } from "./read-command.js";
import { type CallOutcome, readOutcome } from "./read-outcome.js";
import { listPatchHeaders } from "./read-patch.js";

const PATH_FIELD = /path$|^target_notebook$/i;
const STATUS_LINES: Partial<Record<CallOutcome["status"], string>> = {
  passed: "Exit code 0",
  failed: "Exit code 1",
};

/**
 * Cuts a call down to what its record needs, for a user who has asked that calls be left alone. An edit keeps
 * its path, and a command its line with git's report and one line of error. A call that only looked keeps its name.
 */
export function trimCall(call: ToolCall, result: ToolStepResult, top = UNKNOWN_ROOT) {
  const root = toPosixPath(top);
  const outcome = readOutcome(result);
  const keep = (args: object, text = "") => ({
    call: { ...call, arguments: JSON.stringify(args) },
    result: { text, isError: result.isError },
  });
  const [first] = readCall(call, outcome, { root, folder: root });
  if (!first) return keep({});

  const args = parseJsonObject(call.arguments) ?? {};
  const role = findToolRole(call.name);
  if (role === "shell") {
    const lines = [STATUS_LINES[outcome.status] ?? [], listTellingLines(outcome.output)];
    return keep(args, lines.flat().join("\n"));
  }
  if (role === "patch") return keep({ command: listPatchHeaders(`${args.command}`).join("\n") });
  if (role !== "edit") return keep(args, first.kind === "task" ? `Task #${first.id}` : "");
  const paths = Object.entries(args).filter(([name]) => PATH_FIELD.test(name));
  const isNew = first.kind === "file" && first.change === "created";
  return keep(Object.fromEntries(paths), isNew ? "File created" : "");
}
