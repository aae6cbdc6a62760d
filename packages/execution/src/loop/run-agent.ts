import { type Caller, Fault, messageOf, requireScope } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import type { ChatMessage } from "@keelson/inference";
import { clean, RuntimeMessage, UserMessage } from "@keelson/memory";
import type { z } from "zod";
import { RunFinished, RunStarted, type RunStatus } from "../events.js";
import { executionFault } from "../faults.js";
import { obey } from "../signals/obey.js";
import { createStepRunner, type StepRunner } from "../steps/step-runner.js";
import { wholeText } from "../steps/tool-records.js";
import type { AgentDeps, Place, Session } from "./deps.js";
import { askModel } from "./model-step.js";
import { openingMessage, SYSTEM_PROMPT } from "./prompt.js";
import { combined, recallFor } from "./recall-step.js";
import { callTool } from "./tool-step.js";

export interface Task {
  readonly task: string;
  readonly project: string;
  readonly maxTurns: number;
  readonly signal?: AbortSignal;
}

export async function runAgent(deps: AgentDeps, caller: Caller, request: Task): Promise<string> {
  const { model } = deps;
  const { project } = request;
  if (!model) {
    const advice = "Set model in config.yaml, or see a scripted one with: keelson demo";
    throw executionFault("model_not_configured", `No model is configured. ${advice}`);
  }
  requireScope(caller, project, "internal");

  const runner = createStepRunner(deps);
  const run = { id: deps.ids("run"), project, actor: caller.entityId };
  const origin = caller.speaksAs.user;
  const started = await runner.record(run, {
    type: RunStarted,
    payload: { model: model.name },
    origin,
  });
  const trail = createTrail(started);
  const finish = (payload: z.input<typeof RunFinished.payload>) => {
    const { causeId, labels } = trail.place("end");
    return runner.record(run, { type: RunFinished, payload, causeId, ...labels });
  };

  const { signal, mayGoOn, isCancelled, stop } = obey(deps, run, request.signal);
  try {
    const session = { run, caller, model, signal, mayGoOn };
    const status = await converse(deps, runner, session, trail, request);
    await finish({ status });
    return run.id;
  } catch (error) {
    await finish(
      signal.aborted ? { status: "cancelled" } : { status: "failed", error: messageOf(error) },
    );
    if (isCancelled()) return run.id;
    throw error instanceof Fault ? error.reworded(`${error.message} (Run ${run.id})`) : error;
  } finally {
    await stop();
  }
}

async function converse(
  deps: AgentDeps,
  runner: StepRunner,
  session: Session,
  trail: Trail,
  { task, maxTurns }: Task,
): Promise<z.infer<typeof RunStatus>> {
  const { run, caller, mayGoOn } = session;
  const say = (type: typeof UserMessage, text: string, origin = caller.speaksAs.user) => {
    const { causeId } = trail.place("opening");
    return runner.record(run, { type, payload: { text, recallable: false }, origin, causeId });
  };
  await say(RuntimeMessage, SYSTEM_PROMPT, "agent");
  // The model gets the task whole. The journal keeps no credential, and nothing marked private.
  trail.pass(await say(UserMessage, (await clean(task)).value));

  const { recalled, event } = await recallFor(deps, runner, session, trail.place("recall"), task);
  trail.pass(event);
  const messages: ChatMessage[] = [
    { role: "system", text: SYSTEM_PROMPT },
    { role: "user", text: openingMessage(task, recalled, await deps.askerOf?.(caller)) },
  ];

  for (let turn = 1; turn <= maxTurns; turn += 1) {
    await mayGoOn();
    const reply = await askModel(deps, runner, session, trail.place(`${turn}`), messages);
    trail.pass(reply.event);
    if (reply.cutOff) return "cut_off";
    if (reply.calls.length === 0) return "completed";

    messages.push({ role: "assistant", text: reply.text, calls: reply.calls });
    // Every call of one reply comes from that reply, and not from the call before it.
    const fromReply = trail.place("");
    for (const [index, call] of reply.calls.entries()) {
      await mayGoOn();
      const place = { ...fromReply, key: `${turn}.${index + 1}` };
      const { result, event } = await callTool(deps, runner, session, place, call);
      trail.pass(event);
      messages.push({ role: "tool", callId: call.id, text: wholeText(result) });
    }
  }
  return "turn_limit";
}

/** The last event of a run, and the labels of all that the model has read or written so far. */
function createTrail(first: JournalEvent) {
  let causeId = first.id;
  let labels = combined(first, { origin: "agent", sensitivity: "public" });
  return {
    place: (key: string): Place => ({ key, causeId, labels }),
    pass(event: JournalEvent) {
      causeId = event.id;
      labels = combined(labels, event);
    },
  };
}
type Trail = ReturnType<typeof createTrail>;
