import { defineEvent, Id } from "@keelson/core-contracts";
import { z } from "zod";

const FileAction = z.strictObject({
  kind: z.literal("file"),
  /** From the repository's top, if the file is in it. */
  path: z.string(),
  change: z.enum(["changed", "created", "deleted", "renamed"]),
  from: z.string().optional(),
});
export type FileAction = z.infer<typeof FileAction>;

const CommandAction = z.strictObject({
  kind: z.literal("command"),
  line: z.string(),
  /** The programs that do the line's work, each with its arguments. Of a line that failed, the one that did. */
  parts: z.array(z.string()),
  hasFailed: z.boolean(),
  /** The line of its output that says what was wrong. */
  error: z.string().optional(),
});
export type CommandAction = z.infer<typeof CommandAction>;

const CommitAction = z.strictObject({
  kind: z.literal("commit"),
  subject: z.string(),
  hash: z.string().optional(),
  branch: z.string().optional(),
});
export type CommitAction = z.infer<typeof CommitAction>;

/** Something that a call did, and that is worth knowing afterwards. */
export const WorkAction = z.discriminatedUnion("kind", [
  FileAction,
  CommandAction,
  CommitAction,
  z.strictObject({ kind: z.literal("branch"), name: z.string() }),
  /** The agent rewrote its whole list of tasks, of which these are not done. */
  z.strictObject({ kind: z.literal("plan"), open: z.array(z.string()) }),
  z.strictObject({
    kind: z.literal("task"),
    id: z.string(),
    title: z.string().optional(),
    isDone: z.boolean(),
  }),
]);
export type WorkAction = z.infer<typeof WorkAction>;

/**
 * A note is in its run's own stream, so whatever erases, exports or expires the run does the same to it.
 * It is in no index, so it is never evidence for the checkpoint.
 */
export const WorkNoted = defineEvent({
  type: "run.work_noted",
  summary: "What a coding agent did in one turn: files, commands, commits and tasks.",
  producers: ["memory"],
  consumers: ["memory"],
  payload: z.strictObject({
    conversation: z.string().optional(),
    /** The first and the last version of the run's stream that it covers. */
    from: z.int(),
    through: z.int(),
    /** The events that hold the user's prompts. Their text is stored only there. */
    requests: z.array(Id),
    root: z.string().optional(),
    branch: z.string().optional(),
    /** How many calls it covers, with those that only looked. */
    calls: z.int(),
    actions: z.array(WorkAction),
  }),
});
export type WorkNote = z.infer<typeof WorkNoted.payload>;
