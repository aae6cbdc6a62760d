import { type Caller, Fault, messageOf, requireScope } from "@keelson/core-contracts/internal";
import { clean, RuntimeMessage, UserMessage } from "@keelson/memory/internal";
import type { z } from "zod";
import { loadComponents } from "../code/components.js";
import { RunFinished, RunPredicted, RunStarted, type RunStatus } from "../events.js";
import { noModel } from "../faults.js";
import { obey } from "../signals/obey.js";
import { findSkills } from "../skills/skill-index.js";
import { SKILLS_OFFERED } from "../skills/skill-tool.js";
import { createStepRunner, type StepRunner } from "../steps/step-runner.js";
import { simulate } from "../workflows/simulate.js";
import { attend, pinWorkflow } from "../workflows/start.js";
import { converse } from "./converse.js";
import type { AgentDeps, Session } from "./deps.js";
import { planFor } from "./plan-step.js";
import { openingMessage, SYSTEM_PROMPT } from "./prompt.js";
import { recallFor } from "./recall-step.js";
import { contextOf } from "./tool-step.js";
import { createTrail, type Trail } from "./trail.js";

export interface Task {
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

/** Where no model says how much it takes. */
const DEFAULT_CONTEXT_TOKENS = 100_000;
/** The rest is for the reply. */
const SHARE_SENT = 0.75;

export async function runAgent(deps: AgentDeps, caller: Caller, request: Task): Promise<string> {
  const { model } = deps;
  const { project } = request;
  if (!model) throw noModel();
  requireScope(caller, project, "internal");
  await loadComponents(deps, deps.registry);

  const runner = createStepRunner(deps);
  const run = { id: deps.ids("run"), project, actor: caller.entityId };
  const origin = caller.speaksAs.user;
  const trail = createTrail(
    await runner.record(run, {
      type: RunStarted,
      payload: { model: model.name, endUser: caller.onBehalfOf?.endUser },
      origin,
    }),
  );
  const finish = (payload: z.input<typeof RunFinished.payload>) => {
    const { causeId, labels } = trail.place("end");
    return runner.record(run, { type: RunFinished, payload, causeId, ...labels });
  };

  const { signal, mayGoOn, isCancelled, stop } = obey(deps, run, request.signal);
  try {
    const status = await carryOut(
      deps,
      runner,
      { run, caller, model, signal, mayGoOn },
      trail,
      request,
    );
    if (status !== "planned") return await finish({ status }).then(() => run.id);
  } catch (error) {
    await finish(
      signal.aborted ? { status: "cancelled" } : { status: "failed", error: messageOf(error) },
    );
    if (isCancelled()) return run.id;
    throw error instanceof Fault ? error.reworded(`${error.message} (Run ${run.id})`) : error;
  } finally {
    await stop();
  }
  // From here it is a workflow's run, which ends itself, in this process or another.
  await attend(deps, caller, run.id, {
    signal: request.signal ?? new AbortController().signal,
    attached: request.attached,
  });
  return run.id;
}

async function carryOut(
  deps: AgentDeps,
  runner: StepRunner,
  session: Session,
  trail: Trail,
  request: Task,
): Promise<z.infer<typeof RunStatus> | "planned"> {
  const { run, caller, model } = session;
  const { task, project, maxTurns } = request;
  const plans = request.plan || request.simulate;
  const say = (type: typeof UserMessage, text: string, origin = caller.speaksAs.user) => {
    const { causeId } = trail.place("opening");
    return runner.record(run, { type, payload: { text, recallable: false }, origin, causeId });
  };
  if (!plans) await say(RuntimeMessage, SYSTEM_PROMPT, "agent");
  // The model gets the task whole. The journal keeps no credential, and nothing marked private.
  trail.pass(await say(UserMessage, (await clean(task)).value));
  const { recalled, event } = await recallFor(deps, runner, session, trail.place("recall"), task);
  trail.pass(event);

  if (!plans) {
    const skills = await findSkills(deps, project, task, SKILLS_OFFERED);
    const opening = openingMessage(task, recalled, await deps.askerOf?.(caller), skills);
    const {
      contextTokens = Math.floor(
        (model.contextTokens ?? DEFAULT_CONTEXT_TOKENS / SHARE_SENT) * SHARE_SENT,
      ),
    } = request;
    return converse(deps, runner, session, trail, {
      system: SYSTEM_PROMPT,
      opening,
      task,
      maxTurns,
      contextTokens,
      hasSkills: skills !== undefined,
    });
  }

  const { workflow, event: planned } = await planFor(
    deps,
    runner,
    session,
    trail.place("plan"),
    task,
    recalled,
  );
  trail.pass(planned);
  const place = trail.place("");
  if (request.simulate) {
    const { steps } = await simulate(deps, contextOf(deps, session, place), workflow, {});
    await runner.record(run, {
      type: RunPredicted,
      payload: { steps },
      causeId: place.causeId,
      ...place.labels,
    });
    return "predicted";
  }
  await session.mayGoOn();
  const start = { workflow, project, origin: place.labels.origin, isAwaited: true };
  await deps.database.transaction((tx) => pinWorkflow(deps, tx, caller, { run, ...place }, start));
  return "planned";
}
