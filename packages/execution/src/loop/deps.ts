import type { Registry } from "@keelson/capabilities";
import type { Checkpoint } from "@keelson/checkpoint/internal";
import type { Caller } from "@keelson/core-contracts";
import type { ChatEngine } from "@keelson/inference";
import type { Memory } from "@keelson/memory/internal";
import type { Surroundings } from "@keelson/safety/internal";
import type { Budgets } from "../budgets/budgets.js";
import type { Promoted } from "../promoted.js";
import type { SkillDeps } from "../skills/skill-index.js";
import type { Labels, Run } from "../steps/step.js";
import type { WorkflowPorts } from "../workflows/deps.js";

export interface AgentDeps extends SkillDeps {
  readonly memory: Pick<Memory, "locate" | "read">;
  readonly registry: Registry;
  readonly checkpoint: Checkpoint;
  readonly surroundings: (folder?: string) => Surroundings;
  readonly model?: ChatEngine;
  readonly budgets: Budgets;
  readonly workflows: WorkflowPorts;
  readonly promoted?: Promoted;
  /** Who the model is working for, where that is a person with a name. */
  readonly askerOf?: (caller: Caller) => Promise<Asker | undefined>;
}

export interface Asker {
  readonly name: string;
  readonly channel?: string;
}

/** One run under way. */
export interface Session {
  readonly run: Run;
  /** Each skill that is loaded can narrow it. */
  caller: Caller;
  readonly model: ChatEngine;
  readonly signal: AbortSignal;
  /** Waits while the run is paused, and throws once it is over. */
  mayGoOn(): Promise<void>;
}

/** Where a step stands in its run. Its labels are those of everything that the model has read. */
export interface Place {
  readonly key: string;
  readonly causeId: string;
  readonly labels: Labels;
}
