import { onlyReads } from "@keelson/safety/internal";
import { compile } from "../compile.js";
import type { Judging } from "../following/replay.js";
import { shareRight } from "../mining/choose-steps.js";
import type { Example } from "../mining/examples.js";
import type { Occasion } from "../mining/occasions.js";
import { problemIn } from "../nest.js";
import type { Routine } from "../routine.js";
import { failedEdgeCase } from "./edge-cases.js";
import { tryOn } from "./held-out.js";
import { doubtfulValue } from "./provenance.js";

/**
 * The least share of a step's calls that the model must have made too: in the held-out runs, and
 * then in all runs.
 */
const MIN_SHARE = 0.5;
const MIN_SHARE_OF_ALL = 0.7;
const [MANY_CALLS, HOPELESS_SHARE] = [50, 0.6];

interface Grounds {
  /** How many of the step's calls were right and wrong in the runs that it was mined from. */
  readonly mined: { right: number; wrong: number };
  readonly caseOf: (run: string) => string;
  readonly support: readonly Example[];
  readonly heldOut: readonly Example[];
  readonly occasions: readonly Occasion[];
}

/** Returns the reason why a routine may not become part of a macro, or undefined if it may. */
export async function objectionTo(
  routine: Routine,
  { support, heldOut, occasions, caseOf, mined }: Grounds,
  judging: Judging,
): Promise<string | undefined> {
  const isRead = (tool: string) => onlyReads(judging.policy, tool);
  const alone = { name: "macro", ...routine, children: [] };
  const problem = problemIn(alone, isRead);
  if (problem) return `It cannot be written as a workflow: ${problem}`;

  const doubt = doubtfulValue(routine, support);
  if (doubt) return doubt;

  // Skip the costly replay, which could hardly make up for so many wrong calls.
  const before = mined.right + mined.wrong;
  if (before >= MANY_CALLS && mined.right < HOPELESS_SHARE * before)
    return `In the runs that it was mined from, the model made only ${mined.right} of its ${before} calls.`;

  const { right, wrong, objection } = await tryOn(routine, heldOut, judging);
  const calls = right.length + wrong.length;
  if (right.length === 0 && objection) return `The checkpoint would stop it. ${objection}`;
  if (calls === 0) return "None of the runs that it was not mined from would have used it.";
  // Both the share by call and the share by case must be low, so that a few long lists or odd cases
  // cannot fail a step.
  if (
    right.length < MIN_SHARE * calls &&
    shareRight(right.map(caseOf), wrong.map(caseOf)) < MIN_SHARE
  )
    return `In the runs that it was not mined from, the model made only ${right.length} of its ${calls} calls.`;

  const [allRight, all] = [right.length + mined.right, calls + mined.right + mined.wrong];
  if (allRight < MIN_SHARE_OF_ALL * all)
    return `In all the runs, the model made only ${allRight} of its ${all} calls.`;

  const edgeCase = failedEdgeCase({ ...alone, steps: compile(alone, isRead) }, occasions);
  return edgeCase && `It would make up a call from ${edgeCase}.`;
}
