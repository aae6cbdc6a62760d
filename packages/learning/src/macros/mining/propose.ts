import type { Progress } from "@keelson/core-contracts/internal";
import { judgeTool, onlyReads } from "@keelson/safety/internal";
import { stepInWords } from "../describe.js";
import type { Judging } from "../following/replay.js";
import type { Savings } from "../following/savings.js";
import type { MacroStep, Routine } from "../routine.js";
import { tryOn } from "../validating/held-out.js";
import { objectionTo } from "../validating/validate.js";
import { chooseSteps } from "./choose-steps.js";
import { type Example, split } from "./examples.js";
import { occasionsIn } from "./occasions.js";

/**
 * The most runs mined for one tool. More would cost time, and find only steps too rare to save any.
 */
const MAX_RUNS = 300;
/** The most trigger points taken from one run. A coding agent calls one tool hundreds of times. */
const MAX_OCCASIONS = 25;

export interface Proposal<Run extends Example> {
  /** The routine, with only the steps that passed validation. */
  readonly routine: Routine;
  /** The runs in which those steps were right. */
  readonly support: readonly Run[];
  readonly heldOut: readonly Run[];
  readonly savings: Savings;
  readonly refused: readonly { step: string; reason: string }[];
}

/** Proposes one routine for each tool, from the runs that used the tool. */
export async function proposeAll<Run extends Example>(
  tools: readonly (readonly [after: string, runs: readonly Run[]])[],
  judging: Judging,
  { signal, onProgress }: { signal?: AbortSignal; onProgress?: (progress: Progress) => void },
): Promise<Proposal<Run>[]> {
  const whole: Proposal<Run>[] = [];
  for (const [done, [after, runs]] of tools.entries()) {
    signal?.throwIfAborted();
    onProgress?.({ task: "Mining what follows each tool", done, total: tools.length });
    whole.push(await propose(after, runs, judging));
  }
  const proposals: Proposal<Run>[] = [];
  for (const proposal of whole) proposals.push(await withoutRepeats(proposal, whole, judging));
  return proposals;
}

/** Mines what follows one tool from most of the runs that used it, and validates each step on the rest. */
async function propose<Run extends Example>(
  after: string,
  examples: readonly Run[],
  judging: Judging,
): Promise<Proposal<Run>> {
  const { policy } = judging;
  const isRead = (tool: string) => onlyReads(policy, tool);
  const mayCall = (tool: string) =>
    policy.rulesFor(tool).length > 0 && judgeTool(policy, tool).verdict !== "deny";
  const { mined, heldOut, caseOf } = split(after, examples.slice(0, MAX_RUNS));
  const occasions = mined.flatMap(({ id, beats }) =>
    occasionsIn(id, beats, after, isRead).slice(0, MAX_OCCASIONS),
  );

  const steps: MacroStep[] = [];
  const right = new Set<string>();
  const refused: Proposal<Run>["refused"][number][] = [];
  for (const { step, hits, extras } of chooseSteps(occasions, { mayCall, caseOf })) {
    const runs = new Set(hits.values());
    const support = mined.filter(({ id }) => runs.has(id));
    const reason = await objectionTo(
      { after, steps: [step] },
      { support, heldOut, occasions, caseOf, mined: { right: hits.size, wrong: extras.size } },
      judging,
    );
    if (reason) refused.push({ step: stepInWords(after, step, isRead), reason });
    else steps.push(step);
    for (const run of reason ? [] : runs) right.add(run);
  }

  const routine = { after, steps };
  const { savings } = await tryOn(routine, steps.length > 0 ? heldOut : [], judging);
  return { routine, support: mined.filter(({ id }) => right.has(id)), heldOut, savings, refused };
}

/**
 * Removes steps that only finish an earlier tool's list, if that tool's macro goes through the
 * list.
 */
async function withoutRepeats<Run extends Example>(
  proposal: Proposal<Run>,
  all: readonly Proposal<Run>[],
  judging: Judging,
): Promise<Proposal<Run>> {
  const isRepeat = ({ tool, each }: MacroStep) =>
    all.some(
      ({ routine: { after, steps } }) =>
        after === each?.earlier &&
        steps.some((one) => one.tool === tool && one.each?.path === each.path),
    );
  if (!proposal.routine.steps.some(isRepeat)) return proposal;
  const routine = {
    ...proposal.routine,
    steps: proposal.routine.steps.filter((step) => !isRepeat(step)),
  };
  const { savings } = await tryOn(
    routine,
    routine.steps.length > 0 ? proposal.heldOut : [],
    judging,
  );
  return { ...proposal, routine, savings };
}
