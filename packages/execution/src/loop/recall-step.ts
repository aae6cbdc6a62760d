import { isPermitted } from "@keelson/core-contracts";
import { combineLabels, limitRecall, RecallStep } from "@keelson/runs";
import type { AgentRun, StepPosition } from "./deps.js";

const LIMIT = 5;

/** Recalls what bears on the task, as a step. */
export async function recallMemories(
  { deps: { memory }, recorder, caller, model }: AgentRun,
  position: StepPosition,
  task: string,
) {
  const { result, event } = await recorder.step({
    ...position,
    kind: RecallStep,
    proposal: { limit: LIMIT },
    idempotent: true,
    async perform() {
      if (!isPermitted(caller, "memory:read"))
        return { result: { hits: [], skipped: "The caller may not read memory." } };
      const question = { query: task, project: recorder.run.project, limit: LIMIT };
      const { hits } = await memory.locate(limitRecall(caller, model.local), question);
      return {
        result: { hits },
        labels: combineLabels(position.labels, ...(await memory.read(caller, hits))),
      };
    },
  });
  return { recalled: await memory.read(caller, result.hits), event };
}
