import type { Progress } from "@keelson/core-contracts";
import { judgeTool } from "@keelson/safety";
import { describeStep } from "../describe.js";
import { createReadCheck } from "../following/macro-state.js";
import type { ReplayContext } from "../following/replay.js";
import type { Savings } from "../following/savings.js";
import type { MacroStep, Routine } from "../routine.js";
import { scoreRoutine } from "../validating/score-routine.js";
import { validateRoutine } from "../validating/validate.js";
import { chooseSteps } from "./choose-steps.js";
import { type MiningExample, splitHeldOut } from "./examples.js";
import { findTriggerPoints } from "./trigger-points.js";

/** The most runs mined for one tool. More would cost time, and find only steps too rare to save any. */
const MAX_RUNS = 300;
/** The most trigger points taken from one run. A coding agent calls one tool hundreds of times. */
const MAX_TRIGGER_POINTS = 25;

export interface RoutineProposal<Run extends MiningExample> {
  /** The routine, with only the steps that passed validation. */
  readonly routine: Routine;
  /** The runs in which those steps were right. */
  readonly support: readonly Run[];
  readonly heldOut: readonly Run[];
  readonly savings: Savings;
  readonly refused: readonly { step: string; reason: string }[];
}

/** Proposes one routine for each tool, from the runs that used the tool. */
export async function proposeRoutines<Run extends MiningExample>(
  tools: readonly (readonly [after: string, runs: readonly Run[]])[],
  replayContext: ReplayContext,
  { signal, onProgress }: { signal?: AbortSignal; onProgress?: (progress: Progress) => void },
): Promise<RoutineProposal<Run>[]> {
  const whole: RoutineProposal<Run>[] = [];
  for (const [done, [after, runs]] of tools.entries()) {
    signal?.throwIfAborted();
    onProgress?.({ task: "Mining what follows each tool", done, total: tools.length });
    whole.push(await proposeRoutine(after, runs, replayContext));
  }
  const proposals: RoutineProposal<Run>[] = [];
  for (const proposal of whole)
    proposals.push(await removeRepeatedSteps(proposal, whole, replayContext));
  return proposals;
}

/** Mines what follows one tool from most of the runs that used it, and validates each step on the rest. */
async function proposeRoutine<Run extends MiningExample>(
  after: string,
  examples: readonly Run[],
  replayContext: ReplayContext,
): Promise<RoutineProposal<Run>> {
  const { policy } = replayContext;
  const isRead = createReadCheck(policy);
  const mayCall = (tool: string) =>
    policy.rulesFor(tool).length > 0 && judgeTool(policy, tool).verdict !== "deny";
  const { mined, heldOut, getCase } = splitHeldOut(after, examples.slice(0, MAX_RUNS));
  const points = mined.flatMap(({ id, turns }) =>
    findTriggerPoints(id, turns, after, isRead).slice(0, MAX_TRIGGER_POINTS),
  );

  const steps: MacroStep[] = [];
  const right = new Set<string>();
  const refused: RoutineProposal<Run>["refused"][number][] = [];
  for (const { step, hits, extras } of chooseSteps(points, { mayCall, getCase })) {
    const runs = new Set(hits.values());
    const support = mined.filter(({ id }) => runs.has(id));
    const reason = await validateRoutine(
      { after, steps: [step] },
      { support, heldOut, points, getCase, mined: { right: hits.size, wrong: extras.size } },
      replayContext,
    );
    if (reason) refused.push({ step: describeStep(after, step, isRead), reason });
    else steps.push(step);
    for (const run of reason ? [] : runs) right.add(run);
  }

  const routine = { after, steps };
  const { savings } = await scoreRoutine(routine, steps.length > 0 ? heldOut : [], replayContext);
  return { routine, support: mined.filter(({ id }) => right.has(id)), heldOut, savings, refused };
}

/** Removes steps that only finish an earlier tool's list, if that tool's macro goes through the list. */
async function removeRepeatedSteps<Run extends MiningExample>(
  proposal: RoutineProposal<Run>,
  all: readonly RoutineProposal<Run>[],
  replayContext: ReplayContext,
): Promise<RoutineProposal<Run>> {
  const isRepeat = ({ tool, each }: MacroStep) =>
    all.some(
      ({ routine: { after, steps } }) =>
        after === each?.earlier &&
        steps.some((one) => one.tool === tool && one.each?.path === each.path),
    );
  if (!proposal.routine.steps.some(isRepeat)) return proposal;
  const steps = proposal.routine.steps.filter((step) => !isRepeat(step));
  const routine = { ...proposal.routine, steps };
  const runs = steps.length > 0 ? proposal.heldOut : [];
  const { savings } = await scoreRoutine(routine, runs, replayContext);
  return { ...proposal, routine, savings };
}
