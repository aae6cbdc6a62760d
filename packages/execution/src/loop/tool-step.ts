import { type CallContext, CallJudged, ResultAdmitted } from "@keelson/checkpoint/internal";
import type { ToolCall, ToolResult } from "@keelson/core-contracts";
import { mayRepeat } from "@keelson/safety/internal";
import type { Labels, Recorder } from "../steps/step.js";
import type { StepRunner } from "../steps/step-runner.js";
import {
  admittedPayload,
  judgedPayload,
  refusalOf,
  resultOf,
  ToolStep,
} from "../steps/tool-records.js";
import type { AgentDeps, Place, Session } from "./deps.js";

export const contextOf = (
  { surroundings }: AgentDeps,
  { run, caller, signal }: Session,
  { labels }: Place,
): CallContext => ({
  ...surroundings(),
  caller,
  signal,
  project: run.project,
  run: run.id,
  sensitivity: labels.sensitivity,
  hasClient: false,
});

type Execute = (signal?: AbortSignal) => Promise<ToolResult>;

/** Executing and admitting a call, which the loop and workflows share. What to do with a verdict is their own. */
export function toolStep(
  { registry, checkpoint, promoted }: AgentDeps,
  context: CallContext,
  labels: Labels,
  call: ToolCall,
  around = (execute: Execute) => execute(context.signal),
) {
  const { run: id, project, caller } = context;
  const execute: Execute = async (signal) =>
    registry.call(
      call,
      { signal, run: { id, project, caller, ...labels } },
      await promoted?.tool({ id, project }, call.name),
    );
  return {
    kind: ToolStep,
    proposal: call,
    idempotent: mayRepeat(
      checkpoint.deps.policy(),
      call.name,
      registry.tools.get(call.name)?.idempotent,
    ),
    async perform(record: Recorder) {
      const external = { origin: "external" } as const;
      const output = await checkpoint.perform(context, call, () => around(execute));
      await record(ResultAdmitted, admittedPayload(call, output), external);
      return { result: { ...resultOf(output), handle: output.handle }, labels: external };
    },
  };
}

/** Judge, execute, admit. The model gets an answer either way. */
export function callTool(
  deps: AgentDeps,
  runner: StepRunner,
  session: Session,
  place: Place,
  call: ToolCall,
) {
  const context = contextOf(deps, session, place);
  return runner.step(session.run, {
    ...place,
    ...toolStep(deps, context, place.labels, call),
    async refuse(record) {
      const judgement = await deps.checkpoint.judge(context, call);
      await record(CallJudged, await judgedPayload(call, judgement));
      session.signal.throwIfAborted();
      return judgement.proceeds ? undefined : { result: refusalOf(judgement) };
    },
  });
}
