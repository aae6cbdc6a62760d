import { z } from "zod";

export const MemoryStatus = z.enum([
  "candidate",
  "active",
  "stale",
  "superseded",
  "rejected",
  "forgotten",
  "redacted",
]);
export type MemoryStatus = z.infer<typeof MemoryStatus>;

export const MemoryAction = z.enum([
  "create",
  "corroborate",
  "accept",
  "reject",
  "edit",
  "correct",
  "supersede",
  "expire",
  "forget",
  "undo",
  "redact",
]);
export type MemoryAction = z.infer<typeof MemoryAction>;

/**
 * The actions that the lifecycle table covers. `create` has no status to start from, and `undo`
 * reverses the last move.
 */
export type LifecycleMove = Exclude<MemoryAction, "create" | "undo">;

const mapStatuses = (statuses: readonly MemoryStatus[], to: MemoryStatus) =>
  Object.fromEntries(statuses.map((status) => [status, to]));

const MOVES: Readonly<Record<LifecycleMove, Partial<Record<MemoryStatus, MemoryStatus>>>> = {
  corroborate: { active: "active" },
  accept: mapStatuses(["candidate", "active", "stale"], "active"),
  reject: { candidate: "rejected" },
  edit: { candidate: "candidate", active: "active", stale: "stale" },
  correct: mapStatuses(["active", "stale"], "active"),
  supersede: mapStatuses(["active", "stale"], "superseded"),
  expire: { active: "stale" },
  forget: mapStatuses(["candidate", "active", "stale", "superseded", "rejected"], "forgotten"),
  redact: mapStatuses(MemoryStatus.exclude(["redacted"]).options, "redacted"),
};

export type Transition =
  | { readonly allowed: true; readonly to: MemoryStatus }
  | { readonly allowed: false; readonly instead: readonly LifecycleMove[] };

export function planTransition(from: MemoryStatus, move: LifecycleMove): Transition {
  const to = MOVES[move][from];
  if (to) return { allowed: true, to };
  const moves = Object.keys(MOVES) as LifecycleMove[];
  return { allowed: false, instead: moves.filter((other) => MOVES[other][from]) };
}

/** Each status, and the others that one move leads to. */
export const NEXT_STATUSES = Object.fromEntries(
  MemoryStatus.options.map((from) => {
    const reached = Object.values(MOVES).flatMap((move) => move[from] ?? []);
    return [from, [...new Set(reached)].filter((to) => to !== from)];
  }),
) as Record<MemoryStatus, MemoryStatus[]>;

/** Whether a memory with this status holds or once held. No other memory is ever recalled. */
export const isRecallable = (status: string) => ["active", "stale", "superseded"].includes(status);

/** A memory goes stale by itself at the end of its valid time, with nothing written. */
export function applyValidTime(
  status: MemoryStatus,
  validUntil: number | undefined,
  now: number,
): MemoryStatus {
  return status === "active" && validUntil !== undefined && validUntil <= now ? "stale" : status;
}
