import type { ToolCall } from "@keelson/core-contracts";
import { SkillLoaded } from "../events.js";
import { answerSkillCall, narrowedBy } from "../skills/skill-tool.js";
import type { StepRunner } from "../steps/step-runner.js";
import { ToolStep } from "../steps/tool-records.js";
import type { AgentDeps, Place, Session } from "./deps.js";

/** Skills are often other people's writing, so one is read as any tool's result is, and vouches for nothing. */
export function loadSkill(
  deps: AgentDeps,
  runner: StepRunner,
  session: Session,
  place: Place,
  call: ToolCall,
) {
  return runner.step(session.run, {
    ...place,
    kind: ToolStep,
    proposal: call,
    idempotent: true,
    async perform(record) {
      const { text, isError, loaded } = await answerSkillCall(deps, session.run, call);
      if (loaded) {
        session.caller = narrowedBy(loaded.body, session.caller, deps.registry.tools.keys());
        const { id, version, digest } = loaded;
        await record(SkillLoaded, { name: loaded.body.name, skill: { id, version, digest } });
      }
      return { result: { text, isError }, labels: { origin: "external" } };
    },
  });
}
