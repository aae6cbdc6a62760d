import type { Caller, Scope } from "@keelson/core-contracts";
import type { Verdict } from "@keelson/safety";
import type { CheckpointDeps } from "../deps.js";
import { addQuotes } from "../judging/trace-sources.js";
import type { HoldAnswer } from "./answer-hold.js";
import { answerHold, settleHold } from "./answer-hold.js";
import type { Hold, HoldStatus } from "./hold.js";

/** Reads and answers holds. These methods do not check who may see or answer a hold. */
export interface Holds {
  /** Also finds a hold that has recently expired. */
  find(id: string): Promise<Hold | undefined>;
  /** The holds that wait for an answer, oldest first. */
  listWaiting(scope: Scope, limit: number): Promise<Hold[]>;
  /** A run's holds that still wait, or whose answer still stands. */
  listOpen(run: string): Promise<Hold[]>;
  isExpired(hold: Hold): boolean;
  /** Whether a workflow waits for this hold, and so goes on by itself once it is answered. */
  isAwaited(hold: Hold): Promise<boolean>;
  /** A held call's verdict, with each value quoted afresh from its source, as far as the reader may see that. */
  quoteSources(hold: Hold, verdict: Verdict, reader: Caller): Promise<Verdict>;
  answer(hold: Hold, answer: HoldAnswer): Promise<Hold>;
  /** Records what a person found out about a call whose outcome was unknown. */
  settle(hold: Hold, tookEffect: boolean, actor: string): Promise<HoldStatus>;
  /** Uses an approval up, after which it cannot be taken back. */
  markUsed(id: string): Promise<void>;
  /** Takes a hold out of the inbox once its answer can change nothing. An approval that is unused lapses too. */
  withdraw(id: string): Promise<void>;
}

export function createHolds(deps: CheckpointDeps): Holds {
  const { holds } = deps.store;

  async function move(id: string, to: HoldStatus, applies: (hold: Hold) => boolean) {
    const hold = await holds.find(id);
    if (hold && applies(hold)) await holds.move(hold, { from: hold.status, to, actor: hold.actor });
  }

  return {
    find: holds.find,
    listWaiting: holds.listWaiting,
    listOpen: holds.listOpen,
    isExpired: ({ expiresAt }) => expiresAt <= deps.now(),
    isAwaited: async (hold) => (await deps.history?.isAwaited(hold)) ?? false,
    quoteSources: ({ project, run }, verdict, caller) =>
      addQuotes(deps, { caller, project, run }, verdict),
    answer: (hold, answer) => answerHold(deps, hold, answer),
    settle: (...given) => settleHold(deps, ...given),
    markUsed: (id) => move(id, "used", ({ status }) => status === "approved"),
    withdraw: (id) =>
      move(
        id,
        "withdrawn",
        ({ status, held }) =>
          status === "waiting" || (status === "approved" && held.kind !== "result"),
      ),
  };
}
