import type { Caller } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { AgentDeps } from "../loop/deps.js";

export type Tools = Pick<AgentDeps, "registry" | "checkpoint">;

export interface RunQueue {
  enqueue(
    tx: Transaction,
    run: string,
    options: { priority: number; isAwaited: boolean },
  ): Promise<unknown>;
  wake(tx: Transaction, run: string): Promise<void>;
  /** False if another process has it, or it is over. */
  runNow(run: string, signal?: AbortSignal): Promise<boolean>;
}

export interface WorkflowPorts {
  readonly queue: RunQueue;
  /** Those for workflows, which a host may start only once one needs them. */
  tools(): Promise<Tools>;
  /** The same caller, less whatever it has lost. */
  refresh(caller: Caller): Promise<Caller>;
  isSchedulePaused(schedule: string): Promise<boolean>;
  /** Hears that a run has begun to wait for a person, in the transaction that says so. */
  onHeld?(
    tx: Transaction,
    hold: { id: string; tool?: string; project: string; run: string },
  ): Promise<void>;
}
