import { fileURLToPath } from "node:url";
import { parseJsonObject } from "@keelson/core-contracts";
import { readContent } from "@keelson/safety";
import { z } from "zod";
import { dropIfInvalid, ForeignId } from "../format.js";

/* Codex has had several shell tools and ways to report them. This gives each call as its hooks name it. */

const Text = dropIfInvalid(z.string());
const Command = z.union([z.string(), z.array(z.string())]);

export interface ToolUse {
  readonly id: string;
  readonly name: string;
  readonly input: unknown;
  /** The folder that it named for itself, which may be relative. */
  readonly workdir?: string;
}

export interface ToolOutput {
  readonly text: string;
  readonly isError: boolean;
}

const ShellArguments = z.object({
  cmd: dropIfInvalid(Command),
  command: dropIfInvalid(Command),
  workdir: Text,
});

const SHELL_TOOLS = /^(exec_command|shell|shell_command|container\.exec|local_shell)$/;

function toShellUse(id: string, words: z.output<typeof Command>, workdir?: string): ToolUse {
  if (typeof words === "string") return { id, name: "Bash", input: { command: words }, workdir };
  const [program = "", ...rest] = words;
  if (program === "apply_patch") return { id, name: program, input: { command: rest[0] }, workdir };
  const isScript = /sh(ell)?(\.exe)?$/i.test(program) && /^-(l?c|Command)$/.test(`${rest.at(-2)}`);
  const quote = (word: string) =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return toShellUse(id, isScript ? `${rest.at(-1)}` : words.map(quote).join(" "), workdir);
}

const Request = z.object({
  type: z.enum(["function_call", "custom_tool_call", "local_shell_call"]),
  call_id: ForeignId,
  name: z.string().min(1).default("local_shell"),
  namespace: Text,
  arguments: Text,
  input: Text,
  action: z.unknown().optional(),
});

/** Reads the call that a model asked for. */
export function readRequest(payload: unknown): ToolUse | undefined {
  const request = Request.safeParse(payload).data;
  if (!request) return undefined;
  const { call_id: id, name, namespace, action } = request;
  const given = action ?? parseJsonObject(request.arguments ?? "") ?? { input: request.input };
  if (namespace?.startsWith("mcp__"))
    return { id, name: `${namespace.replace(/__$/, "")}__${name}`, input: given };
  if (name === "apply_patch")
    return { id, name, input: { command: (given as { input?: unknown }).input } };
  const shell = SHELL_TOOLS.test(name) ? ShellArguments.safeParse(given).data : undefined;
  const command = shell?.cmd ?? shell?.command;
  return command ? toShellUse(id, command, shell?.workdir) : { id, name, input: given };
}

const WrappedOutput = z.object({ output: z.string(), metadata: z.object({ exit_code: z.int() }) });

const OUTPUT_HEADER =
  /^(?:(?:(?:Chunk ID|Wall time|Process|Exit code|Original token|Total output).*\n)+Output:\n?)+/;

/** Codex tells the model how a command ended in a few lines before its output, and at first did so in JSON. */
export function readOutput(output: unknown): { text: string; exitCode?: number; process?: string } {
  const whole = readContent(output).texts.join("\n");
  const wrapped = WrappedOutput.safeParse(parseJsonObject(whole)).data;
  if (wrapped) return { text: wrapped.output, exitCode: wrapped.metadata.exit_code };
  const [header = ""] = OUTPUT_HEADER.exec(whole) ?? [];
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)$/m.exec(header)?.[1];
  return {
    text: whole.slice(header.length),
    exitCode: code === undefined ? undefined : Number(code),
    process: /^Process running with session ID (\d+)$/m.exec(header)?.[1],
  };
}

export const toCommandOutput = (text: string, exitCode: number): ToolOutput =>
  exitCode === 0
    ? { text, isError: false }
    : { text: `Exit code ${exitCode}\n${text}`, isError: true };

const Change = z.object({
  type: z.enum(["add", "update", "delete"]),
  content: Text,
  unified_diff: Text,
  move_path: Text,
});

const Report = z.discriminatedUnion("type", [
  z.object({
    type: z.enum(["CommandExecution", "exec_command_end"]),
    command: Command,
    cwd: Text,
    aggregated_output: z.string().catch(""),
    exit_code: z.int(),
  }),
  z.object({
    type: z.enum(["FileChange", "patch_apply_end"]),
    changes: z.record(z.string(), Change),
    status: Text,
    success: dropIfInvalid(z.boolean()),
    stdout: Text,
    stderr: Text,
  }),
  z.object({
    type: z.literal("McpToolCall"),
    server: z.string(),
    tool: z.string(),
    arguments: z.unknown().optional(),
    status: Text,
    result: dropIfInvalid(z.object({ content: z.unknown() })),
    error: dropIfInvalid(z.object({ message: z.string() })),
  }),
]);

/** Reads Codex's own report of a finished call. A call that a model's script made has nothing else. */
export function readReport(event: Readonly<Record<string, unknown>>) {
  const given = event.type === "item_completed" ? event.item : event;
  const report = Report.safeParse(given).data;
  const id = report && ForeignId.safeParse(event.call_id ?? (given as { id?: unknown }).id).data;
  return report && id ? describeReport(id, report) : undefined;
}

function describeReport(id: string, report: z.output<typeof Report>): [ToolUse, ToolOutput] {
  if ("command" in report)
    return [
      toShellUse(id, report.command, toPath(report.cwd)),
      toCommandOutput(report.aggregated_output, report.exit_code),
    ];
  if ("changes" in report)
    return [
      { id, name: "apply_patch", input: { command: formatPatch(report.changes) } },
      {
        text: [report.stdout, report.stderr].join(""),
        isError: !(report.success ?? report.status === "completed"),
      },
    ];
  const name = `mcp__${report.server}__${report.tool}`.replace(/[^\w-]/g, "_");
  const text = report.error?.message ?? readContent(report.result?.content).texts.join("\n");
  return [
    { id, name, input: report.arguments ?? {} },
    { text, isError: report.status !== "completed" },
  ];
}

function toPath(folder: string | undefined) {
  try {
    return fileURLToPath(folder ?? "", { windows: /^file:\/\/\/[a-z]:/i.test(folder ?? "") });
  } catch {
    return folder;
  }
}

function formatPatch(changes: Record<string, z.output<typeof Change>>): string {
  const files = Object.entries(changes).map(([path, change]) => {
    if (change.type === "delete") return `*** Delete File: ${path}`;
    if (change.type === "add")
      return `*** Add File: ${path}\n${change.content?.trimEnd().replace(/^/gm, "+") ?? ""}`;
    const move = change.move_path ? `*** Move to: ${change.move_path}\n` : "";
    return `*** Update File: ${path}\n${move}${change.unified_diff?.trimEnd() ?? ""}`;
  });
  return ["*** Begin Patch", ...files, "*** End Patch"].join("\n");
}
