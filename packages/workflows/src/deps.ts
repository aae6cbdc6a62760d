import type { InstalledStoreDeps } from "@keelson/artifact-store";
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
export interface WorkflowDeps extends InstalledStoreDeps, StepRunnerDeps {
  readonly journal: Journal;
  readonly jobs: Jobs;
  readonly checkpoint: Checkpoint;
  readonly budgets: Budgets;
  /** Returns the tools that workflows call. A host can leave them unstarted until this is called. */
  openTools(): Promise<Registry>;
  /** Describes the disk, as seen from a folder, for the policy's rules about paths. */
  surroundings(folder?: string): Surroundings;
  /** For prompts and repairs. */
  readonly model?: ChatEngine;
  /** For showing what a run recalled. */
  readonly memory?: Pick<Memory, "read">;
  /** Returns the caller without any rights that it has lost since its run began. */
  refresh?(caller: Caller): Promise<Caller>;
  /** Finds the revision of a tool that is on trial, if this run is to use it. */
  findTrialTool?(run: Pick<Run, "id" | "project">, name: string): Promise<Tool | undefined>;
  /** Called when a run begins to wait for a person, in the transaction that records the wait. */
  onHeld?(
    tx: Transaction,
    hold: { id: string; tool?: string; project: string; run: string },
  ): Promise<void>;
  readonly now: Clock;
}
