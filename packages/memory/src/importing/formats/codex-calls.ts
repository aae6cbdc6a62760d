import { posix, win32 } from "node:path";
import type { FollowedLog } from "../format.js";
import type { Moment } from "../sessions/moment.js";
import type { RolloutLine } from "./codex-lines.js";
import {
  readOutput,
  readReport,
  readRequest,
  type ToolOutput,
  type ToolUse,
  toCommandOutput,
} from "./codex-tools.js";

interface OpenCall {
  readonly use: ToolUse;
  readonly calledAt?: number;
  /** What a command that is still running has printed so far. */
  printed: string;
}

/** These only run a model's script or wait for one, and Codex reports each call in it. */
const SCRIPT_TOOLS = /^(exec|wait)$/;

/** How Codex answers a call that was malformed, turned down or interrupted. */
const NEVER_ENDED =
  /^(unsupported |failed to parse |apply_patch verification failed|(Command|Tool call) blocked by |.{0,80}\b(rejected|aborted) by user)/;

/** Reads one thread's lines in order, and gives each call once it has ended. */
export function createRolloutCallReader(
  log?: FollowedLog,
): (line: RolloutLine) => Moment | undefined {
  const open = new Map<string, OpenCall>();
  /** The ids of the commands that outlasted their calls, by Codex's number for the process. */
  const running = new Map<string, string>();
  /** Some providers use a call's id again. */
  const timesUsed = new Map<string, number>();

  function close(id: string) {
    open.delete(id);
    log?.dropLine(`call ${id}`);
  }

  function finish(line: RolloutLine, use: ToolUse, result: ToolOutput): Moment {
    const { id, name, input, workdir } = use;
    const { calledAt } = open.get(id) ?? {};
    close(id);
    const paths = line.folder?.startsWith("/") ? posix : win32;
    const folder = line.folder && workdir ? paths.resolve(line.folder, workdir) : line.folder;
    const call = { id, name, arguments: JSON.stringify(input) };
    const key = [line.thread.id, line.turn, id].join("/");
    timesUsed.set(key, (timesUsed.get(key) ?? 0) + 1);
    const unique = `${key}/${timesUsed.get(key)}`;
    return { kind: "call", id: unique, call, result, folder, calledAt, time: line.time };
  }

  function takeOutput(line: RolloutLine): Moment | undefined {
    const answered = open.get(`${line.payload.call_id}`);
    if (!answered) return undefined;
    // A command that takes long is followed by `write_stdin`, whose output is that command's.
    const isPoll = answered.use.name === "write_stdin";
    const polled =
      isPoll && running.get(`${(answered.use.input as { session_id?: unknown }).session_id}`);
    if (isPoll) close(answered.use.id);
    const made = isPoll ? open.get(polled || "") : answered;
    if (!made) return undefined;

    const { text, exitCode, process } = readOutput(line.payload.output);
    made.printed += text;
    if (process !== undefined) return void running.set(process, made.use.id);
    if (exitCode !== undefined)
      return finish(line, made.use, toCommandOutput(made.printed, exitCode));
    if (NEVER_ENDED.test(text) || isPoll) return void close(made.use.id);
    return finish(line, made.use, { text, isError: false });
  }

  return (line) => {
    if (line.isInherited) return undefined;
    if (line.type === "event_msg") {
      const report = readReport(line.payload);
      return report && finish(line, ...report);
    }
    if (line.type !== "response_item") return undefined;
    if (`${line.payload.type}`.endsWith("call_output")) return takeOutput(line);
    const use = readRequest(line.payload);
    if (!use || SCRIPT_TOOLS.test(use.name)) return undefined;
    open.set(use.id, { use, calledAt: line.time, printed: "" });
    log?.keepLine(`call ${use.id}`);
    return undefined;
  };
}
