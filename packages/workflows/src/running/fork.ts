import { combineLabels } from "@keelson/runs";
import type { Branches } from "../walker.js";
import type { Frame } from "./frame.js";
import type { RunContext } from "./run-context.js";
import { StepFailed, StepStopped } from "./step-errors.js";
import { createStepGroup } from "./step-group.js";

type RunBranches = Branches<Frame, Promise<unknown>>;
type BranchEnd = { readonly value: unknown } | StepFailed | StepStopped;

/** Waits until every branch has ended and cleaned up. The first to win a race, or else to fail, stops the others. */
async function fork(
  context: RunContext,
  frame: Frame,
  key: string,
  { action, count, walkBranch }: RunBranches,
  atOnce: number,
) {
  const endsWith = action === "race" ? "won" : "failed";
  const steps = createStepGroup(context, frame, key);
  const ends: BranchEnd[] = [];
  const frames: Pick<Frame, "results" | "trail">[] = [];
  const decides = (end: BranchEnd | undefined) =>
    endsWith === "won" ? !(end instanceof Error) : end instanceof StepFailed;
  let next = 0;

  await context.waits.runConcurrently(Math.min(atOnce, count), async () => {
    while (next < count) {
      const at = next++;
      const own = { ...steps.frame, results: { ...frame.results }, trail: { ...frame.trail } };
      // Later steps can read the ids in a branch, but not those in an item.
      frames[at] = { trail: own.trail, results: action !== "forEach" ? own.results : {} };
      ends[at] = await walkBranch(at, own).then(
        (value) => ({ value }),
        (error) =>
          error instanceof StepFailed || error instanceof StepStopped
            ? error
            : Promise.reject(error),
      );
      if (decides(ends[at])) await steps.stop({ reason: endsWith, branch: at });
    }
  });

  const decider = (await steps.getStop())?.branch ?? ends.findIndex(decides);
  const before = { ...frame.results };
  for (const { results, trail } of frames) {
    for (const [id, result] of Object.entries(results))
      if (result !== before[id]) frame.results[id] = result;
    frame.trail.labels = combineLabels(frame.trail.labels, trail.labels);
  }
  frame.trail.causeId = (frames.at(decider)?.trail ?? frame.trail).causeId;
  return { ends, decisive: ends[decider] };
}

export async function joinAll(
  context: RunContext,
  frame: Frame,
  key: string,
  branches: RunBranches,
  atOnce: number,
): Promise<unknown[]> {
  if (branches.count === 0) return [];
  const { ends, decisive } = await fork(context, frame, key, branches, atOnce);
  if (decisive) throw decisive;
  return ends.map((end) => {
    if (end instanceof Error) throw end;
    return end.value;
  });
}

export async function joinRace(
  context: RunContext,
  frame: Frame,
  key: string,
  branches: RunBranches,
  label: string,
): Promise<unknown> {
  const { ends, decisive } = await fork(context, frame, key, branches, branches.count);
  if (decisive && !(decisive instanceof Error)) return decisive.value;
  const failures = ends.filter((end) => end instanceof StepFailed);
  if (failures.length < ends.length) throw new StepStopped();
  const each = failures.map(({ step, message }) => `${step}: ${message}`).join(" ");
  throw new StepFailed(label, `Every branch failed. ${each}`, {
    isFinal: failures.some(({ isFinal }) => isFinal),
  });
}
