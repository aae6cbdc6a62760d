import type { CallContext } from "@keelson/checkpoint";
import type { ToolCall } from "@keelson/core-contracts";
import { explainVerdict } from "@keelson/safety";
import type { StepRunner } from "../steps/step-runner.js";
import type { AgentDeps, Place, Session } from "./deps.js";
import { ToolStep } from "./step-kinds.js";

/** Judge, execute, admit. The model gets an answer either way. */
export function callTool(
  { registry, checkpoint }: AgentDeps,
  runner: StepRunner,
  { run, caller, signal }: Session,
  place: Place,
  call: ToolCall,
) {
  return runner.step(run, {
    ...place,
    kind: ToolStep,
    proposal: call,
    idempotent: registry.tools.get(call.name)?.idempotent ?? false,

    async refuse(record) {
      const verdict = await checkpoint.judge({ caller, signal, record }, call);
      signal?.throwIfAborted();
      if (verdict.verdict === "allow") return undefined;
      const what = verdict.verdict === "ask" ? "held" : "refused";
      const text = `The call was ${what} and did not run: ${explainVerdict(verdict)}`;
      return { result: { text, isError: true } };
    },

    async perform(record) {
      const labels = { origin: "external" } as const;
      const { text, isError } = await registry.call(call, signal);
      const context = {
        caller,
        signal,
        record: (type, payload) => record(type, payload, labels),
      } satisfies CallContext;
      return { result: { text: await checkpoint.admit(context, call, text), isError }, labels };
    },
  });
}
