import type { Scope } from "@keelson/core-contracts";
import { Allowance } from "@keelson/safety";
import { z } from "zod";
import { Approver } from "./holding/approver.js";
import type { Hold, HoldStatus } from "./holding/hold.js";

export const KeptAllowance = Allowance.extend({
  id: z.string(),
  project: z.string(),
  endUser: z.string().optional().describe("It holds only in this customer's conversations."),
  run: z.string().optional().describe("It holds only in the conversation that is this run."),
  /** With `isInClient`, the actor is the agent whose user said yes in its prompt. */
  given: Approver.extend({ time: z.int(), isInClient: z.boolean().optional() }).optional(),
});
export type KeptAllowance = z.infer<typeof KeptAllowance>;

export interface HoldTransition extends Pick<Hold, "answer" | "handover"> {
  readonly from: HoldStatus;
  readonly to: HoldStatus;
  readonly actor: string;
  readonly expiresAt?: number;
  /** Stored only if the transition succeeds. */
  readonly allowances?: readonly KeptAllowance[];
  /** No verdict rests on it, since the call goes ahead anyway. So it may be written later. */
  readonly isAfterTheFact?: boolean;
}

/** The amounts under a key may add up to `max` in `seconds`. Each is a whole number. */
export interface RateLimit {
  readonly key: string;
  /** What this call would add. */
  readonly amount: number;
  readonly max: number;
  readonly seconds: number;
  /** The conversation that it is for, with which its sum is erased. */
  readonly run?: string;
}

/** A limit that has no room for a call. */
export interface FullLimit {
  readonly key: string;
  readonly used: number;
  /** When the call would fit, if it ever would. */
  readonly fitsAt?: number;
}

/** All that the checkpoint keeps between calls. Each method is atomic, and none returns what has expired. */
export interface CheckpointStore {
  readonly holds: {
    add(hold: Hold): Promise<void>;
    /** Unlike the other methods, this also finds a hold that has recently expired. */
    find(id: string): Promise<Hold | undefined>;
    /** A run's holds that are not closed, or have a handover, oldest first. */
    listOpen(run: string): Promise<Hold[]>;
    /**
     * One holder's calls of a tool that are not spent, or have a handover, oldest first. With `args`, it may
     * leave out those that were held with other arguments.
     */
    listCalls(holder: string, tool: string, args?: string): Promise<Hold[]>;
    /** One holder's calls that have a handover, oldest first. */
    listHandedOver(holder: string): Promise<Hold[]>;
    /** After this, no retry gets the hold's call. */
    endHandover(id: string): Promise<void>;
    /** The holds that wait for an answer, oldest first. */
    listWaiting(scope: Scope, limit: number): Promise<Hold[]>;
    /** False if the hold's status is not `from`, so only one of two racing transitions succeeds. */
    move(hold: Hold, move: HoldTransition): Promise<boolean>;
  };
  readonly allowances: {
    /** With `run`, it leaves out those that are for other conversations. */
    list(project: string, run?: string): Promise<KeptAllowance[]>;
    add(allowances: readonly KeptAllowance[], actor: string): Promise<void>;
    remove(allowance: KeptAllowance, actor: string): Promise<void>;
  };
  /**
   * Counts a call against every limit. If one is full, counts nothing and returns that. A call that
   * seems to be in the future, since the clock was set back, counts as made now. Each `delivery` counts once.
   */
  consumeRateLimits(
    limits: readonly RateLimit[],
    delivery?: string,
  ): Promise<FullLimit | undefined>;
  readonly reuse: {
    /** Ignores a result that expires after `latest`, since it was stored before the clock was set back. */
    find(key: string, latest: number): Promise<string | undefined>;
    /** Call this before the read. `clear` cancels the reservation, so a read that a write overtook is not stored. */
    reserve(entry: {
      key: string;
      project: string;
      expiresAt: number;
    }): Promise<(result: string) => Promise<void>>;
    clear(project: string): Promise<void>;
  };
  readonly pins: {
    /** Returns each tool's pinned definition. A tool with no pin is pinned to the definition given. */
    findOrAdd(definitions: ReadonlyMap<string, string>): Promise<Map<string, string>>;
    replace(tool: string, definition: string): Promise<void>;
  };
}
