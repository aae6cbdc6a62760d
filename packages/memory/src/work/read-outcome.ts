import { parseJsonObject } from "@keelson/core-contracts";
import { joinResultTexts, type ToolStepResult } from "@keelson/runs";
import { clipText } from "../text/sentences.js";

/* Each client reports how a call ended in its own way, and a recording may not mark errors at all. */

/** How a call ended. It is `unreported` where the client gave output and no exit status. */
export interface CallOutcome {
  readonly status: "passed" | "failed" | "unreported" | "not_run" | "running";
  readonly output: string;
}

const NOT_RUN =
  /^(?:Error: )?(?:<tool_use_error>|\[Request interrupted|The user (?:doesn['’]t|does not|chose|cancel|reject|denied)|Permission (?:to use|for this)|Keelson (?:refused|could not|holds)|(?:Pre\w+:\w+ )?hook |(?:\w+ ){0,3}(?:rejected|aborted|cancell?ed|denied|blocked) by )/i;
const RUNNING =
  /^(?:Command (?:is )?running in (?:the )?(?:background|terminal)|Command moved to background|Process running with session ID)/m;
/** Claude Code and Codex put the status before the output. Gemini CLI and VS Code put it after. */
const EXIT_STATUS =
  /^(?:(?:Error: )?Exit code:?|(?:Process|Command) exited with (?:exit )?code) (-?\d+)/im;
const EDGE = 300;

export function readOutcome(result: ToolStepResult): CallOutcome {
  const text = joinResultTexts(result);
  // What follows is the file's own text, which may say anything.
  if (!result.isError && /^The file .{1,300} has been updated/.test(text))
    return { status: "passed", output: text };
  if (NOT_RUN.test(text.slice(0, EDGE))) return { status: "not_run", output: text };

  const fields = (text.startsWith("{") && parseJsonObject(text)) || {};
  const streams = [fields.stdout, fields.output, fields.stderr].filter(
    (stream) => typeof stream === "string",
  );
  const output = streams.length > 0 ? streams.join("\n") : text;
  if (fields.interrupted === true) return { status: "not_run", output };
  if (fields.backgroundTaskId || RUNNING.test(text.slice(0, EDGE)))
    return { status: "running", output };

  const { exit_code: nested } = (fields.metadata ?? {}) as { exit_code?: unknown };
  const edges = `${text.slice(0, EDGE)}\n${text.slice(-EDGE)}`;
  const stated = EXIT_STATUS.exec(edges)?.[1];
  const code = fields.exitCode ?? fields.exit_code ?? nested ?? stated;
  if (result.isError || fields.success === false || Number(code ?? 0) !== 0)
    return { status: "failed", output };
  // Claude Code gives its fields only for a command that passed.
  return { status: code !== undefined || "stdout" in fields ? "passed" : "unreported", output };
}

/** Whether an editing tool's answer opens by saying that it did not make the edit. */
export function isEditRefused({ status, output }: CallOutcome): boolean {
  if (status !== "unreported") return status !== "passed";
  const opening =
    output
      .slice(0, EDGE)
      .split(/[\n{]/)[0]
      ?.replace(/\S*[/\\.]\w\S*/g, "") ?? "";
  return /\b(?:error|failed|rejected|denied|blocked|aborted|cancell?ed|refused|invalid|could not|cannot|not found|has not been|no changes)\b/i.test(
    opening,
  );
}

/** What compilers, test runners and package managers print when they fail, and hardly otherwise. */
const FAILURE =
  /^\s*(?:(?:--- )?FAIL(?:ED)?\b|not ok \d|npm (?:ERR!|error)|(?:[Ee]rror|ERROR|fatal|panic)(?:\[\w+\])?:|\w+Error:|make\S* \*\*\*|Traceback \(|CONFLICT \(|BUILD FAILED|\S+:\d+:\d+: (?!warning|note))|\b[1-9]\d* (?:failed|failing|errors?)\b|\berror TS\d|command not found|ERROR task failed|ELIFECYCLE/;
const MAX_LINES = 400;

/** Finds the first line of a command's output that shows a failure, among its first and last lines. */
export function findFailureLine(output: string): string | undefined {
  const lines = output.split("\n");
  const ends = [...lines.slice(0, MAX_LINES), ...lines.slice(MAX_LINES).slice(-MAX_LINES)];
  const found = ends.map((line) => line.slice(0, EDGE)).filter((line) => FAILURE.test(line));
  return found.find((line) => /:\d+|--- FAIL|Error:/.test(line)) ?? found[0];
}

/** Quotes what went wrong. Links and addresses are left out, so that none reaches a later conversation without its source. */
export function describeError(output: string): string | undefined {
  const line =
    findFailureLine(output) ??
    output
      .slice(0, 2000)
      .split("\n")
      .find((one) => /error|fail|cannot|not found|no such/i.test(one));
  const words = line?.slice(0, EDGE).split(/ (?!(?:[\w-]+ )?credential\])/);
  const kept = words?.map((word) => (/:\/\/|^www\.|\w@\w+\.[a-z]/i.test(word) ? "[link]" : word));
  return kept && clipText(kept.join(" "), 160);
}
