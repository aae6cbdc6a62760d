import type { ShelfDeps } from "@keelson/artifact-store";
import type { Registry, Tool } from "@keelson/capabilities";
import type { Checkpoint } from "@keelson/checkpoint";
import type { Caller, Clock } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { ChatEngine } from "@keelson/inference";
import type { Jobs } from "@keelson/jobs";
import type { Memory } from "@keelson/memory";
import type { Budgets, Run, StepRunnerDeps } from "@keelson/runs";
import type { Surroundings } from "@keelson/safety";

/** What workflows need. Migrate the parts of the journal, the artifacts, the jobs and the checkpoint first. */
export interface WorkflowDeps extends ShelfDeps, StepRunnerDeps {
  readonly journal: Journal;
  readonly jobs: Jobs;
  readonly checkpoint: Checkpoint;
  readonly budgets: Budgets;
  /** The tools that workflows call. It is asked when a run needs them, so a host can leave them unstarted until then. */
  openTools(): Promise<Registry>;
  /** The disk that the policy's rules for paths are about, seen from a folder. */
  surroundings(folder?: string): Surroundings;
  /** For prompts and repairs. */
  readonly model?: ChatEngine;
  /** For showing what a run recalled. */
  readonly memory?: Pick<Memory, "read">;
  /** The same caller, less whatever it has lost since its run began. */
  refresh?(caller: Caller): Promise<Caller>;
  /** The revision of a tool that a run gets while that is on trial. */
  findTrialTool?(run: Pick<Run, "id" | "project">, name: string): Promise<Tool | undefined>;
  /** Hears that a run has begun to wait for a person, in the transaction that says so. */
  onHeld?(
    tx: Transaction,
    hold: { id: string; tool?: string; project: string; run: string },
  ): Promise<void>;
  readonly now: Clock;
}
