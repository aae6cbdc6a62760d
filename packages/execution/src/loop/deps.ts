import type { Registry } from "@keelson/capabilities";
import type { Conversation, ConversationSetup } from "@keelson/checkpoint";
import type { Caller } from "@keelson/core-contracts";
import type { Journal } from "@keelson/event-store";
import type { ChatEngine } from "@keelson/inference";
import type { Memory } from "@keelson/memory";
import type { Recorder, RunPromotions, SignalWatch } from "@keelson/runs";
import type { EchoFilter, Labels, ToolLimit } from "@keelson/safety";
import type { WorkflowDeps } from "@keelson/workflows";
import type { SkillDeps } from "../skills/skill-index.js";

/** What the agent loop needs. A task that is planned first runs as a workflow, so it needs all that those do. */
export interface AgentDeps extends WorkflowDeps, SkillDeps {
  readonly journal: Journal;
  readonly memory: Pick<Memory, "locate" | "read">;
  /** The tools that the model may call. */
  readonly registry: Registry;
  readonly promoted?: RunPromotions;
  /** Finds the person that the model is working for, if they have a name. */
  findAsker?(caller: Caller): Promise<Asker | undefined>;
}

export interface Asker {
  readonly name: string;
  readonly channel?: string;
}

/** One run of the loop, while it is under way. */
export interface AgentRun {
  readonly deps: AgentDeps;
  readonly recorder: Recorder;
  /** Loading a skill can narrow the caller's grant. */
  caller: Caller;
  /** It can also limit a tool to some arguments. */
  limits?: readonly ToolLimit[];
  readonly model: ChatEngine;
  readonly signals: SignalWatch;
  /** It has heard the task. */
  readonly echoes: EchoFilter;
}

/** Where a step stands in its run. Its labels are those of everything that the model has read. */
export interface StepPosition {
  readonly key: string;
  readonly causeId: string;
  readonly labels: Labels;
}

/** Opens the run's conversation with the checkpoint, with a step's labels and the current caller. */
export function openRunConversation(
  { deps, recorder, caller, limits, signals }: AgentRun,
  { sensitivity }: Labels,
  setup: Pick<ConversationSetup, "registry"> = { registry: deps.registry },
): Conversation {
  const { id: run, project } = recorder.run;
  const context = {
    ...deps.surroundings(),
    caller,
    limits,
    project,
    run,
    sensitivity,
    signal: signals.signal,
    hasClient: false,
  };
  return deps.checkpoint.openConversation(context, { ...setup, transcript: recorder });
}
