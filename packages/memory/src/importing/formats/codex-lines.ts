import { Instant } from "@keelson/core-contracts";
import { z } from "zod";
import { dropIfInvalid, type FollowedLog, ForeignId } from "../format.js";
import type { ClientSession } from "../sessions/moment.js";

/* Codex calls a session's file its rollout. This tells which session, turn and folder each of its lines is of. */

const Text = dropIfInvalid(z.string().min(1));
const Id = dropIfInvalid(ForeignId);

const Line = z.object({
  timestamp: dropIfInvalid(Instant),
  type: z.string(),
  payload: z.looseObject({ type: Text, turn_id: Id, cwd: Text }),
});

const Spawned = z.object({ thread_spawn: z.object({ parent_thread_id: ForeignId }) });

export const SessionMeta = z.object({
  type: z.literal("session_meta"),
  payload: z.object({
    id: ForeignId,
    /** For a subagent, the id of the session at the top. */
    session_id: Id,
    forked_from_id: Id,
    cwd: Text,
    git: dropIfInvalid(z.object({ branch: Text })),
    /** A name such as `cli` for a person's session, and an object for an agent that Codex started. */
    source: dropIfInvalid(
      z.object({ subagent: z.unknown().optional(), internal: z.unknown().optional() }),
    ),
  }),
});

/** The thread that a rollout holds: a person's session, or a subagent in one. */
interface Thread {
  readonly id: string;
  readonly session: ClientSession;
  readonly isSubagent: boolean;
  readonly isFork: boolean;
  readonly startedAt?: number;
}

export interface RolloutLine {
  readonly thread: Thread;
  /** `response_item` is what the model saw, and `event_msg` what the user did. Much is in both. */
  readonly type: string;
  readonly payload: Readonly<Record<string, unknown>>;
  readonly time?: number;
  readonly turn?: string;
  readonly folder?: string;
  readonly branch?: string;
  /** A fork begins with a copy of its parent's lines, which the parent's own file has too. */
  readonly isInherited: boolean;
}

/** The copy is written at once, before anyone can type. */
const COPYING_MS = 1000;

/** Reads a rollout's lines in order. It gives nothing for a thread that Codex runs for its own upkeep. */
export function createRolloutReader(
  log?: FollowedLog,
): (line: object) => RolloutLine | "unreadable" | undefined {
  let thread: Thread | undefined;
  let state: { turn?: string; folder?: string; branch?: string; isInherited: boolean } = {
    isInherited: false,
  };

  function openThread(meta: z.output<typeof SessionMeta>["payload"], startedAt?: number) {
    const { id, cwd, git, source } = meta;
    if (id === thread?.id) state.branch = git?.branch ?? state.branch;
    else if (thread?.isFork) state.isInherited = true;
    else {
      const parent = Spawned.safeParse(source?.subagent).data?.thread_spawn.parent_thread_id;
      const isSubagent = (source?.subagent ?? source?.internal) !== undefined;
      const conversation = isSubagent ? (meta.session_id ?? parent ?? id) : id;
      const session = { client: "codex", conversation, start: cwd } as const;
      thread = { id, session, isSubagent, isFork: meta.forked_from_id !== undefined, startedAt };
      state = { folder: cwd, branch: git?.branch, isInherited: false };
      log?.keepLine("session");
    }
  }

  return (given) => {
    const line = Line.safeParse(given).data;
    if (!line) return "unreadable";
    const { type, payload, timestamp: time } = line;
    const meta = type === "session_meta" && SessionMeta.safeParse(given).data;
    if (meta) openThread(meta.payload, time);
    if (!thread) return "unreadable";
    if (thread.isSubagent && thread.session.conversation === thread.id) return undefined;

    if (type === "turn_context" || /^(task|turn)_started$/.test(payload.type ?? "")) {
      state.folder = payload.cwd ?? state.folder;
      state.turn = payload.turn_id ?? state.turn;
      log?.keepLine(type);
    }
    // Turns and threads have ids that sort by time. The first rollouts had none for turns.
    const { id, startedAt = 0 } = thread;
    const isLater = (time ?? 0) > startedAt + COPYING_MS;
    if (state.turn?.length === id.length ? state.turn > id : isLater) state.isInherited = false;
    return { thread, type, payload, time, ...state };
  };
}
