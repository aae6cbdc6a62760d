import { posix } from "node:path";
import { parseJsonObject, type ToolCall } from "@keelson/core-contracts";
import { clipText } from "../text/sentences.js";
import type { FileAction, WorkAction } from "./note.js";
import { nameFile, toPosixPath } from "./paths.js";
import { readCommand } from "./read-command.js";
import { type CallOutcome, isEditRefused } from "./read-outcome.js";
import { readPatch } from "./read-patch.js";

/* The tools of Claude Code, Codex, Gemini CLI, Cursor and VS Code, by what they do. */
const TOOLS = {
  edit: /^(?:Edit|MultiEdit|Write|NotebookEdit|write_file|replace|StrReplace|Delete|EditNotebook|create_file|insert_edit_into_file|(?:multi_)?replace_string_in_file|edit_notebook_file)$/,
  patch: /^(?:apply_patch|ApplyPatch)$/,
  shell:
    /^(?:Bash|PowerShell|Shell|shell|shell_command|local_shell|exec_command|run_shell_command|run_in_terminal)$/,
  plan: /^(?:TodoWrite|update_plan|write_todos|manage_todo_list)$/,
  task: /^Task(?:Create|Update)$/,
  look: /^(?:Read|Grep|Glob|Task|Agent|write_stdin)$/,
};

/** Finds what a coding agent's tool is for. Any other tool has no role. */
export const findToolRole = (name: string) =>
  (Object.keys(TOOLS) as (keyof typeof TOOLS)[]).find((role) => TOOLS[role].test(name));

type Fields = Readonly<Record<string, unknown>>;

/** The repository's top, and the folder that relative paths start from. */
interface WorkPlace {
  readonly root: string;
  readonly folder: string;
}

const MAX_PER_CALL = 100;

/** Reads what a finished call did. One that was refused did nothing, nor did an edit that failed. */
export function readCall(call: ToolCall, outcome: CallOutcome, place: WorkPlace): WorkAction[] {
  if (outcome.status === "not_run" || outcome.status === "running") return [];
  const name = (path?: string) => path && nameFile(path, place.folder, place.root);
  return readActions(call, outcome, place)
    .slice(0, MAX_PER_CALL)
    .flatMap((action): WorkAction[] => {
      if (action.kind !== "file") return [action];
      const [path, from] = [name(action.path), name(action.from)];
      if (!path) return from ? [{ kind: "file", path: from, change: "deleted" }] : [];
      return [{ ...action, path, from, ...(action.from && !from && { change: "created" }) }];
    });
}

function readActions(call: ToolCall, outcome: CallOutcome, place: WorkPlace): WorkAction[] {
  const role = findToolRole(call.name);
  const args = parseJsonObject(call.arguments) ?? {};
  if (role === "shell") {
    const start = pickText(args, "cwd", "workdir", "working_directory", "dir_path", "directory");
    const folder = posix.resolve(place.folder, toPosixPath(start ?? "."));
    return readCommand(toCommandLine(args.command ?? args.cmd), outcome, { ...place, folder });
  }
  if (role === "task") return readTask(args, outcome);
  if (isEditRefused(outcome)) return [];
  if (role === "edit") return readEdit(call.name, args, outcome);
  if (role === "patch")
    return readPatch(pickText(args, "command", "input", "patch") ?? unquote(call.arguments));
  return role === "plan" ? readPlan(args) : [];
}

const pickText = (fields: Fields, ...names: string[]) =>
  names.map((name) => fields[name]).find((value) => typeof value === "string");

const listFields = (value: unknown): Fields[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === "object" && item !== null) : [];

/** A patch may be a tool's whole input, as it is or as a JSON string. */
const unquote = (text: string) =>
  pickText(parseJsonObject(`{"text":${text}}`) ?? {}, "text") ?? text;

/** Codex gives a program and its arguments, which are nearly always a shell and its script. */
function toCommandLine(command: unknown): string {
  if (!Array.isArray(command)) return typeof command === "string" ? command : "";
  const words = command.map(String);
  if (words.length === 3 && /^-l?c$/.test(words[1] ?? "")) return words[2] ?? "";
  return words
    .map((word) => (/^[\w./=:@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(" ");
}

function readEdit(tool: string, args: Fields, { output }: CallOutcome): FileAction[] {
  const isNew =
    tool === "create_file" ||
    /^(?:File created|Successfully created|\{"type":"create")/.test(output);
  const change = tool === "Delete" ? "deleted" : isNew ? "created" : "changed";
  return [args, ...listFields(args.replacements)].flatMap((edit) => {
    const path = pickText(
      edit,
      "file_path",
      "filePath",
      "path",
      "notebook_path",
      "target_notebook",
    );
    return path ? { kind: "file", path, change } : [];
  });
}

const isDone = ({ status }: Fields) => /complete|done|cancel|delete/i.test(`${status}`);

function readPlan(args: Fields): WorkAction[] {
  const list = args.todos ?? args.plan ?? args.todoList;
  if (!Array.isArray(list)) return [];
  const tasks = listFields(list).map((task) => {
    const title = pickText(task, "content", "step", "title", "description");
    return { id: `${task.id}`, title: title && clipText(title, 200), isDone: isDone(task) };
  });
  // Cursor can update some tasks by their ids, and leave the rest.
  if (args.merge !== undefined) {
    const updates = tasks.map((task): WorkAction => ({ kind: "task", ...task }));
    return args.merge ? updates : [{ kind: "plan", open: [] }, ...updates];
  }
  const open = tasks.flatMap(({ title, isDone }) => (title && !isDone ? title : []));
  return [{ kind: "plan", open: open.slice(0, MAX_PER_CALL) }];
}

/** Claude Code numbers a new task in its answer. */
function readTask(args: Fields, { status, output }: CallOutcome): WorkAction[] {
  const id = args.taskId ?? /(?:^Task #|"id":")(\w+)/.exec(output)?.[1];
  const title = pickText(args, "subject");
  if (status === "failed" || id === undefined) return [];
  if (title === undefined && args.status === undefined) return [];
  return [
    { kind: "task", id: `${id}`, title: title && clipText(title, 200), isDone: isDone(args) },
  ];
}
