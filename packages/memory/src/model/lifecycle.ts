import { z } from "zod";

export const Status = z.enum([
  "candidate",
  "active",
  "stale",
  "superseded",
  "rejected",
  "forgotten",
  "redacted",
]);
export type Status = z.infer<typeof Status>;

export const Action = z.enum([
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
export type Action = z.infer<typeof Action>;

/** `create` has no state to start from, and `undo` goes back along the last of these. */
export type Move = Exclude<Action, "create" | "undo">;

const fromAnyOf = (statuses: readonly Status[], to: Status) =>
  Object.fromEntries(statuses.map((status) => [status, to]));

const MOVES: Readonly<Record<Move, Partial<Record<Status, Status>>>> = {
  corroborate: { active: "active" },
  accept: fromAnyOf(["candidate", "active", "stale"], "active"),
  reject: { candidate: "rejected" },
  edit: { candidate: "candidate", active: "active", stale: "stale" },
  correct: fromAnyOf(["active", "stale"], "active"),
  supersede: fromAnyOf(["active", "stale"], "superseded"),
  expire: { active: "stale" },
  forget: fromAnyOf(["candidate", "active", "stale", "superseded", "rejected"], "forgotten"),
  redact: fromAnyOf(Status.exclude(["redacted"]).options, "redacted"),
};

export type Transition =
  | { readonly allowed: true; readonly to: Status }
  | { readonly allowed: false; readonly instead: readonly Move[] };

export function transition(from: Status, move: Move): Transition {
  const to = MOVES[move][from];
  if (to) return { allowed: true, to };
  const moves = Object.keys(MOVES) as Move[];
  return { allowed: false, instead: moves.filter((other) => MOVES[other][from]) };
}

/** Each status, and the others that one move leads to. */
export const NEXT_STATUSES = Object.fromEntries(
  Status.options.map((from) => {
    const reached = Object.values(MOVES).flatMap((move) => move[from] ?? []);
    return [from, [...new Set(reached)].filter((to) => to !== from)];
  }),
) as Record<Status, Status[]>;

/** It holds, or once did. Only these are ever recalled. */
export const wasBelieved = (status: string) => ["active", "stale", "superseded"].includes(status);

/** A memory goes stale by itself at the end of its valid time, with nothing written. */
export function statusAt(status: Status, validUntil: number | undefined, now: number): Status {
  return status === "active" && validUntil !== undefined && validUntil <= now ? "stale" : status;
}
