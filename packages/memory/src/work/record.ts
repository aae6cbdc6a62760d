import type { LabelledNote } from "./draft-notes.js";
import { type Failure, settlesFailure, traceFailures } from "./failures.js";
import type { CommitAction, FileAction, WorkAction } from "./note.js";
import { isSameFile, isTemporary } from "./paths.js";

/** A file's last change in a conversation. */
export interface ChangedFile extends FileAction {
  /** The turn in which that was made. */
  readonly note: LabelledNote;
  /** The first commit that followed it. */
  commit?: CommitAction;
}

/** What one coding conversation did. It is put together from its notes on each read. */
export interface WorkRecord {
  /** Its latest run. */
  readonly run: string;
  readonly conversation?: string;
  /** Its turns that made calls, oldest first. There is at least one. */
  readonly notes: readonly LabelledNote[];
  readonly start: number;
  readonly end: number;
  /** The ids of its prompts, in order. */
  readonly requests: readonly string[];
  readonly branches: readonly string[];
  readonly files: readonly ChangedFile[];
  readonly commits: readonly CommitAction[];
  readonly actions: readonly WorkAction[];
  readonly failures: readonly Failure[];
  /** The tasks on the agent's own list that it did not mark as done. */
  readonly tasks: readonly string[];
}

/** Puts one conversation's notes together. There is no record if it made no call. */
export function foldNotes(given: readonly LabelledNote[]): WorkRecord | undefined {
  const sorted = given.toSorted((a, b) => (a.run === b.run ? a.from - b.from : a.time - b.time));
  const notes = sorted.filter(({ calls }) => calls > 0);
  const [first, last] = [notes[0], notes.at(-1)];
  if (!first || !last) return undefined;

  const actions = notes.flatMap((note) => note.actions);
  const { files, commits } = traceFiles(notes);
  const branches = notes.flatMap(({ branch, actions }) => [
    ...actions.map((action) => (action.kind === "commit" ? action.branch : undefined)),
    branch,
  ]);
  return {
    run: last.run,
    conversation: last.conversation,
    notes,
    start: first.time,
    end: last.time,
    requests: sorted.flatMap(({ requests }) => requests),
    branches: [...new Set(branches.filter((branch) => branch !== undefined))],
    files,
    commits,
    actions,
    failures: traceFailures(actions),
    tasks: listOpenTasks(actions),
  };
}

function traceFiles(notes: readonly LabelledNote[]) {
  const files: ChangedFile[] = [];
  const commits: CommitAction[] = [];
  const take = (path?: string) => {
    const at = path ? files.findIndex((file) => isSameFile(file.path, path)) : -1;
    return at === -1 ? undefined : files.splice(at, 1)[0];
  };
  for (const note of notes)
    for (const action of note.actions) {
      if (action.kind === "commit") {
        const commit = { ...action, branch: action.branch ?? note.branch };
        commits.push(commit);
        for (const file of files) file.commit ??= commit;
      }
      if (action.kind !== "file") continue;
      take(action.from);
      const earlier = take(action.path);
      const isStillNew = action.change === "changed" && earlier && earlier.change !== "deleted";
      const { change, from } = isStillNew ? earlier : action;
      files.push({ ...action, change, from, note });
    }
  // Where the repository is not known, only its other files show that a temporary one is not part of it.
  const lasting = files.filter(({ path }) => !isTemporary(path));
  return { files: lasting.length > 0 ? lasting : files, commits };
}

function listOpenTasks(actions: readonly WorkAction[]): string[] {
  let tasks = new Map<string, { title?: string; isDone: boolean }>();
  for (const action of actions) {
    if (action.kind === "plan")
      tasks = new Map(action.open.map((title) => [title, { title, isDone: false }]));
    if (action.kind === "task")
      tasks.set(action.id, { ...action, title: action.title ?? tasks.get(action.id)?.title });
  }
  return [...tasks.values()].flatMap(({ title, isDone }) => (title && !isDone ? title : []));
}

/** Settles what a conversation left failing, if it passed in the next one on the same branch. The records are newest first. */
export function settleAcrossRecords(records: readonly WorkRecord[]): void {
  for (const [at, record] of records.entries()) {
    const open = record.failures.filter(({ passed }) => !passed);
    const branch = record.branches.at(-1);
    const next = records
      .slice(Math.max(at - 5, 0), at)
      .findLast(
        ({ branches, start }) => branch && branches.includes(branch) && start >= record.end,
      );
    if (!next || next.notes.some((note) => note.sensitivity !== record.notes[0]?.sensitivity))
      continue;
    for (const failure of open) {
      const end = next.actions.findIndex(
        (one) => one.kind === "command" && settlesFailure(failure, one),
      );
      const [later] =
        end === -1 ? [] : traceFailures([failure.failed, ...next.actions.slice(0, end + 1)]);
      if (later) Object.assign(failure, later, { passedIn: next.run });
    }
  }
}
