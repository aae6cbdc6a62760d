import { type CallContext, CallJudged, ResultAdmitted } from "@keelson/checkpoint";
import type { ToolCall } from "@keelson/core-contracts";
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
  ...{
    caller,
    signal,
    project: run.project,
    run: run.id,
    sensitivity: labels.sensitivity,
    hasClient: false,
  },
});

/** Judge, execute, admit. The model gets an answer either way. */
export function callTool(
  deps: AgentDeps,
  runner: StepRunner,
  session: Session,
  place: Place,
  call: ToolCall,
) {
  const { registry, checkpoint } = deps;
  const { run, caller, signal } = session;
  const context = contextOf(deps, session, place);

  return runner.step(run, {
    ...place,
    kind: ToolStep,
    proposal: call,
    idempotent: registry.tools.get(call.name)?.idempotent ?? false,

    async refuse(record) {
      const judgement = await checkpoint.judge(context, call);
      await record(CallJudged, await judgedPayload(call, judgement));
      signal.throwIfAborted();
      return judgement.proceeds ? undefined : { result: refusalOf(judgement) };
    },

    async perform(record) {
      const labels = { origin: "external" } as const;
      const within = { id: run.id, project: run.project, caller, ...place.labels };
      const output = await checkpoint.perform(context, call, () =>
        registry.call(call, { signal, run: within }),
      );
      await record(ResultAdmitted, admittedPayload(call, output), labels);
      return { result: resultOf(output), labels };
    },
  });
}
