import type { Registry } from "@keelson/capabilities";
import { type Caller, Fault, getErrorMessage, requireScope } from "@keelson/core-contracts";
import { deriveEventId } from "@keelson/event-store";
import {
  createNoModelFault,
  createRecorder,
  RunFinished,
  type RunStatus,
  toMarkIdentity,
  toMessageId,
  watchSignals,
} from "@keelson/runs";
import { createEchoFilter } from "@keelson/safety";
import { driveRun, pinWorkflow, RunPredicted, simulateWorkflow } from "@keelson/workflows";
import type { z } from "zod";
import { loadComponents } from "../code/components.js";
import { findSkills } from "../skills/skill-index.js";
import { SKILLS_OFFERED } from "../skills/skill-tool.js";
import type { AgentDeps, AgentRun } from "./deps.js";
import { openRunConversation } from "./deps.js";
import { planTask } from "./plan-step.js";
import { buildOpeningMessage, SYSTEM_PROMPT } from "./prompt.js";
import { recallMemories } from "./recall-step.js";
import { runLoop } from "./run-loop.js";
import { createTrail, type Trail } from "./trail.js";

export interface AgentTask {
  readonly task: string;
  readonly project: string;
  readonly maxTurns: number;
  readonly contextTokens?: number;
  /** Have the model write a workflow first, and run that. */
  readonly plan?: boolean;
  /** Only predict that workflow's steps. */
  readonly simulate?: boolean;
  readonly attached?: boolean;
  readonly signal?: AbortSignal;
}

/** The limit for a model that does not state its context size. */
const DEFAULT_CONTEXT_TOKENS = 100_000;
/** The share of the model's context that a request may fill. The rest is for the reply. */
const SHARE_SENT = 0.75;

/** Carries out a task with a model and its tools, through the checkpoint. Returns the run's id once it has ended. */
export async function runAgent(deps: AgentDeps, caller: Caller, task: AgentTask): Promise<string> {
  const { model } = deps;
  const { project } = task;
  if (!model) throw createNoModelFault();
  requireScope(caller, project, "internal");
  await loadComponents(deps, deps.registry);

  const run = { id: deps.ids("run"), project, actor: caller.entityId };
  const labels = { origin: caller.speaksAs.user, sensitivity: "internal" } as const;
  const start = { model: model.name, ...caller.onBehalfOf };
  const recorder = createRecorder(deps, run, { start, labels });
  await recorder.commit();
  const trail = createTrail(deriveEventId(project, toMarkIdentity(run, "start")), labels);
  const finish = (ending: z.input<typeof RunFinished.payload>) => {
    const { causeId, labels } = trail.next("end");
    return recorder.recordEvent(RunFinished, ending, { causeId, ...labels });
  };

  const echoes = createEchoFilter();
  echoes.hear(task.task);
  const signals = watchSignals(deps, run, task.signal);
  try {
    const status = await performTask(
      { deps, recorder, caller, model, signals, echoes },
      trail,
      task,
    );
    if (status !== "planned") return await finish({ status }).then(() => run.id);
  } catch (error) {
    await finish(
      signals.signal.aborted
        ? { status: "cancelled" }
        : { status: "failed", error: getErrorMessage(error) },
    );
    if (signals.isCancelled()) return run.id;
    throw error instanceof Fault ? error.reworded(`${error.message} (Run ${run.id})`) : error;
  } finally {
    await signals.stop();
  }

  // From here it is a workflow's run, which ends itself, in this process or another.
  await driveRun(deps, caller, run.id, {
    signal: task.signal ?? new AbortController().signal,
    attached: task.attached,
  });
  return run.id;
}

async function performTask(
  agentRun: AgentRun,
  trail: Trail,
  request: AgentTask,
): Promise<z.infer<typeof RunStatus> | "planned"> {
  const { deps, recorder, caller, model } = agentRun;
  const { task, project, maxTurns } = request;
  const plans = request.plan || request.simulate;

  // The model gets the task whole. The journal keeps no credential, and nothing marked private.
  const { labels } = trail.next("task");
  const key = `${recorder.run.id}/task`;
  const conversation = openRunConversation(agentRun, labels);
  if (!plans) await conversation.hear("system", SYSTEM_PROMPT, { origin: "agent" });
  await conversation.hear("user", task, { key, isTyped: true });
  for (const { origin } of conversation.label("user", task))
    trail.pass({ ...labels, id: toMessageId(recorder.run, key), origin });

  const { recalled, event } = await recallMemories(agentRun, trail.next("recall"), task);
  trail.pass(event);

  if (!plans) {
    const skills = await findSkills(deps, project, task, SKILLS_OFFERED);
    const opening = buildOpeningMessage(task, recalled, await deps.findAsker?.(caller), skills);
    const {
      contextTokens = Math.floor(
        (model.contextTokens ?? DEFAULT_CONTEXT_TOKENS / SHARE_SENT) * SHARE_SENT,
      ),
    } = request;
    return runLoop(agentRun, trail, {
      system: SYSTEM_PROMPT,
      opening,
      task,
      maxTurns,
      contextTokens,
      hasSkills: skills !== undefined,
    });
  }

  const { workflow, event: planned } = await planTask(agentRun, trail.next("plan"), task, recalled);
  trail.pass(planned);
  const position = trail.next("");
  if (request.simulate) {
    const open = (registry?: Registry) =>
      openRunConversation(agentRun, position.labels, { registry });
    const { steps } = await simulateWorkflow(deps.registry, open, workflow, {});
    await recorder.recordEvent(
      RunPredicted,
      { steps },
      { causeId: position.causeId, ...position.labels },
    );
    return "predicted";
  }

  await agentRun.signals.waitUntilRunning();
  const start = { workflow, project, origin: position.labels.origin, isAwaited: true };
  await deps.database.transaction((tx) =>
    pinWorkflow(deps, tx, caller, { run: recorder.run, ...position }, start),
  );
  return "planned";
}
