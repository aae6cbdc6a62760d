import { compileMacro } from "../compile.js";
import { createReadCheck } from "../following/macro-state.js";
import type { ReplayContext } from "../following/replay.js";
import { findWorkflowProblem } from "../inline-children.js";
import { computeShareRight } from "../mining/choose-steps.js";
import type { MiningExample } from "../mining/examples.js";
import type { TriggerPoint } from "../mining/trigger-points.js";
import type { Routine } from "../routine.js";
import { findFailedEdgeCase } from "./edge-cases.js";
import { findUntrustedConstant } from "./provenance.js";
import { scoreRoutine } from "./score-routine.js";

/** The least share of a step's calls that the model must have made too: in the held-out runs, and then in all runs. */
const MIN_SHARE = 0.5;
const MIN_SHARE_OF_ALL = 0.7;
const [MANY_CALLS, HOPELESS_SHARE] = [50, 0.6];

interface ValidationData {
  /** How many of the step's calls were right and wrong in the runs that it was mined from. */
  readonly mined: { right: number; wrong: number };
  readonly getCase: (run: string) => string;
  readonly support: readonly MiningExample[];
  readonly heldOut: readonly MiningExample[];
  readonly points: readonly TriggerPoint[];
}

/** Returns the reason why a routine may not become part of a macro, or undefined if it may. */
export async function validateRoutine(
  routine: Routine,
  { support, heldOut, points, getCase, mined }: ValidationData,
  replayContext: ReplayContext,
): Promise<string | undefined> {
  const isRead = createReadCheck(replayContext.policy);
  const alone = { name: "macro", ...routine, children: [] };
  const problem = findWorkflowProblem(alone, isRead);
  if (problem) return `It cannot be written as a workflow: ${problem}`;

  const doubt = findUntrustedConstant(routine, support);
  if (doubt) return doubt;

  // Skip the costly replay, which could hardly make up for so many wrong calls.
  const before = mined.right + mined.wrong;
  if (before >= MANY_CALLS && mined.right < HOPELESS_SHARE * before)
    return `In the runs that it was mined from, the model made only ${mined.right} of its ${before} calls.`;

  const { right, wrong, objection } = await scoreRoutine(routine, heldOut, replayContext);
  const calls = right.length + wrong.length;
  if (right.length === 0 && objection) return `The checkpoint would stop it. ${objection}`;
  if (calls === 0) return "None of the runs that it was not mined from would have used it.";
  // Both the share by call and the share by case must be low, so that a few long lists or odd cases cannot fail a step.
  if (
    right.length < MIN_SHARE * calls &&
    computeShareRight(right.map(getCase), wrong.map(getCase)) < MIN_SHARE
  )
    return `In the runs that it was not mined from, the model made only ${right.length} of its ${calls} calls.`;

  const [allRight, all] = [right.length + mined.right, calls + mined.right + mined.wrong];
  if (allRight < MIN_SHARE_OF_ALL * all)
    return `In all the runs, the model made only ${allRight} of its ${all} calls.`;

  const edgeCase = findFailedEdgeCase(compileMacro(alone, isRead), points);
  return edgeCase && `It would make up a call from ${edgeCase}.`;
}
