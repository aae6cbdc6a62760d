import type { Scope } from "@keelson/core-contracts";
import { Allowance } from "@keelson/safety";
import { z } from "zod";
import type { Hold, HoldStatus } from "./holding/hold.js";

export const KeptAllowance = Allowance.extend({
  id: z.string(),
  project: z.string(),
  endUser: z.string().optional().describe("It holds only in this customer's conversations."),
});
export type KeptAllowance = z.infer<typeof KeptAllowance>;

export interface Move {
  readonly from: HoldStatus;
  readonly to: HoldStatus;
  readonly actor: string;
  readonly expiresAt?: number;
  /** Kept only if the move is made. */
  readonly allowances?: readonly KeptAllowance[];
}

export interface RateLimit {
  readonly key: string;
  readonly calls: number;
  readonly seconds: number;
}

/** All that the checkpoint keeps between calls. Each method is atomic, and none returns what has expired. */
export interface CheckpointStore {
  readonly holds: {
    add(hold: Hold): Promise<void>;
    /** The one exception: it also finds a hold that has just expired. */
    find(id: string): Promise<Hold | undefined>;
    /** A run's holds that are not closed, oldest first. */
    listOpen(run: string): Promise<Hold[]>;
    /** One holder's calls of a tool that are not closed, oldest first. */
    callsOf(holder: string, tool: string): Promise<Hold[]>;
    /** Oldest first. */
    waiting(scope: Scope, limit: number): Promise<Hold[]>;
    /** False if it has moved already, so of two who race only one succeeds. */
    move(hold: Hold, move: Move): Promise<boolean>;
  };
  readonly allowances: {
    list(project: string): Promise<KeptAllowance[]>;
    add(allowances: readonly KeptAllowance[], actor: string): Promise<void>;
    remove(allowance: KeptAllowance, actor: string): Promise<void>;
  };
  /**
   * Counts a call against every limit, or else against none and says when it would fit. A call that seems
   * to be in the future, since the clock has been set back, counts as made now.
   */
  takeTurn(limits: readonly RateLimit[]): Promise<number | undefined>;
  readonly reuse: {
    /** It leaves out one that would last past `latest`, which was kept before the clock was set back. */
    find(key: string, latest: number): Promise<string | undefined>;
    /** Before the call is made. `clear` takes the place away, so a read that a write overtook is not kept. */
    reserve(entry: {
      key: string;
      project: string;
      expiresAt: number;
    }): Promise<(result: string) => Promise<void>>;
    clear(project: string): Promise<void>;
  };
  readonly pins: {
    /** The approved definition of each of these tools. One that has none gets the one given. */
    settle(definitions: ReadonlyMap<string, string>): Promise<Map<string, string>>;
    replace(tool: string, definition: string): Promise<void>;
  };
}
