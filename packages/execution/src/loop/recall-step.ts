import {
  type Caller,
  FULL_GRANT,
  intersectGrants,
  isPermitted,
} from "@keelson/core-contracts/internal";
import { combined } from "../steps/labels.js";
import type { StepRunner } from "../steps/step-runner.js";
import type { AgentDeps, Place, Session } from "./deps.js";
import { RecallStep } from "./step-kinds.js";

const LIMIT = 5;

export async function recallFor(
  { memory }: AgentDeps,
  runner: StepRunner,
  { run, caller, model }: Session,
  place: Place,
  task: string,
) {
  const { result, event } = await runner.step(run, {
    ...place,
    kind: RecallStep,
    proposal: { limit: LIMIT },
    idempotent: true,
    async perform() {
      if (!isPermitted(caller, "memory:read")) {
        return { result: { hits: [], skipped: "The caller may not read memory." } };
      }
      const { hits } = await memory.locate(readerFor(caller, model.local), {
        query: task,
        project: run.project,
        limit: LIMIT,
      });
      return {
        result: { hits },
        labels: combined(place.labels, ...(await memory.read(caller, hits))),
      };
    },
  });
  return { recalled: await memory.read(caller, result.hits), event };
}

/** Private memory is recalled only for a model that keeps it with its owner. */
export const readerFor = (caller: Caller, isLocal = false): Caller =>
  isLocal
    ? caller
    : {
        ...caller,
        grant: intersectGrants(caller.grant, { ...FULL_GRANT, sensitivity: "internal" }),
      };
