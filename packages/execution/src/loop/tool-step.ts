import { createToolStep } from "@keelson/checkpoint/stored";
import type { ToolCall } from "@keelson/core-contracts";
import type { ToolStepResult } from "@keelson/runs";
import { SkillLoaded, ToolStep } from "@keelson/runs";
import { mayRepeat } from "@keelson/safety";
import { answerSkillCall, narrowToSkill } from "../skills/skill-tool.js";
import type { AgentRun, StepPosition } from "./deps.js";
import { openRunConversation } from "./deps.js";

/** Judges a call, runs it and admits its result, as a step. The model gets an answer either way. */
export async function callTool(agentRun: AgentRun, position: StepPosition, call: ToolCall) {
  const { deps, recorder, caller, signals } = agentRun;
  const { registry, checkpoint } = deps;
  const { id, project } = recorder.run;
  const context = { signal: signals.signal, run: { id, project, caller, ...position.labels } };

  const step = await createToolStep(openRunConversation(agentRun, position.labels), call, {
    ...position,
    idempotent: mayRepeat(
      checkpoint.policy(),
      call.name,
      registry.tools.get(call.name)?.idempotent,
    ),
    execute: async () =>
      registry.call(call, context, await deps.findTrialTool?.(recorder.run, call.name)),
  });
  return recorder.step({ ...position, ...step });
}

/** Skills are often other people's writing, so one is read as any tool's result is, and vouches for nothing. */
export function loadSkill(agentRun: AgentRun, position: StepPosition, call: ToolCall) {
  const { deps, recorder } = agentRun;
  return recorder.step<ToolCall, ToolStepResult>({
    ...position,
    kind: ToolStep,
    proposal: call,
    idempotent: true,
    async perform(record) {
      const { text, isError, loaded } = await answerSkillCall(deps, recorder.run, call);
      if (loaded) {
        const { caller, limits } = narrowToSkill(loaded.body, agentRun.caller, deps.registry);
        agentRun.caller = caller;
        agentRun.limits = [...(agentRun.limits ?? []), ...limits];
        const { id, version, digest } = loaded;
        await record(SkillLoaded, { name: loaded.body.name, skill: { id, version, digest } });
      }
      return { result: { text, isError }, labels: { origin: "external" } };
    },
  });
}
