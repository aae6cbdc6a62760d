import { deriveId, type Origin, weakestOrigin } from "@keelson/core-contracts";
import { extractContentTerms } from "@keelson/retrieval";
import type { VerifiedOutcome } from "@keelson/runs";
import type { StudiedRun } from "../studied-run.js";

/** A verified run, cut down to what a lesson is made of. */
export interface VerifiedRun {
  readonly run: StudiedRun;
  readonly outcome: VerifiedOutcome;
  readonly task: string;
  /** The weakest origin of the task and the evidence. */
  readonly origin: Origin;
  /** The distinct tools, in the order of their first calls. */
  readonly tools: readonly string[];
  /** An id shared by runs with the same set of tools, verifier and end user. */
  readonly approach: string;
  readonly evidence: string;
  /** In a failed run, the last call that returned an error. */
  readonly error?: { readonly tool: string; readonly text: string };
}

const MAX_CHARACTERS = 500;
const MAX_TOOLS = 12;
/** The share of their words that two texts must have in common to be about the same thing. */
const MIN_OVERLAP = 0.6;

export function toVerifiedRun(run: StudiedRun | undefined): VerifiedRun | undefined {
  if (!run?.outcome) return undefined;
  const { outcome, turns, workflow } = run;
  // A conversation may open with a greeting.
  const asked = turns
    .filter((turn) => turn.kind === "user")
    .find(({ text }) => extractContentTerms(text.slice(0, MAX_CHARACTERS)).length > 1);
  const task = asked?.text ?? (workflow && `Run the workflow ${workflow.name}`) ?? "";
  // A model can call any text as if it were a tool.
  const calls = turns
    .flatMap((turn) => (turn.kind === "model" ? turn.calls : []))
    .filter(({ name }) => /^[\w.-]{1,64}$/.test(name));
  const tools = [...new Set(calls.map(({ name }) => name))].slice(0, MAX_TOOLS);
  const failed = outcome.isSuccess ? undefined : calls.findLast(({ answer }) => answer?.isError);

  return {
    run,
    outcome,
    task: task.slice(0, MAX_CHARACTERS),
    origin: weakestOrigin("agent", asked?.origin ?? "agent", outcome.event.origin),
    tools,
    approach: deriveId(
      "way",
      run.project,
      JSON.stringify([tools.toSorted(), outcome.verifier, run.endUser]),
    ),
    evidence: outcome.isSuccess ? "" : (outcome.evidence ?? "").slice(0, MAX_CHARACTERS),
    error: failed?.answer && {
      tool: failed.name,
      text: failed.answer.text.slice(0, MAX_CHARACTERS),
    },
  };
}

export function areAlike(a: string, b: string): boolean {
  const [own, others] = [new Set(extractContentTerms(a)), new Set(extractContentTerms(b))];
  const shared = [...own].filter((term) => others.has(term)).length;
  return shared > 0 && 2 * shared >= MIN_OVERLAP * (own.size + others.size);
}

/** Whether two runs had the same outcome and, where both give a cause, a similar one. */
export function hasSameOutcome(one: VerifiedRun, other: VerifiedRun): boolean {
  const causes = [
    [one.evidence, other.evidence],
    [one.error?.text, other.error?.text],
  ].flatMap(([a, b]) => (a && b ? areAlike(a, b) : []));
  return (
    one.outcome.isSuccess === other.outcome.isSuccess &&
    (causes.length === 0 || causes.includes(true))
  );
}
