import { type Origin, weakestOrigin } from "@keelson/core-contracts";
import { stableId } from "@keelson/core-contracts/internal";
import { contentTerms } from "@keelson/retrieval/internal";
import type { VerifiedOutcome } from "@keelson/runs";
import type { StudiedRun } from "../studied-run.js";

/** A verified run, cut down to what a lesson is made of. */
export interface Situation {
  readonly run: StudiedRun;
  readonly outcome: VerifiedOutcome;
  readonly task: string;
  /** Of the task and the evidence. */
  readonly origin: Origin;
  /** Each once, in the order of their first calls. */
  readonly tools: readonly string[];
  /** The same for runs with one set of tools, one verifier and one end user. */
  readonly approach: string;
  readonly evidence: string;
  /** The last call that failed, in a run that did. */
  readonly error?: { readonly tool: string; readonly text: string };
}

const MAX_CHARACTERS = 500;
const MAX_TOOLS = 12;
/** Of their words, how many two texts must share to be about the same thing. */
const MIN_OVERLAP = 0.6;

export function situationOf(run: StudiedRun | undefined): Situation | undefined {
  if (!run?.outcome) return undefined;
  const { outcome, turns, workflow } = run;
  // A conversation may open with a greeting.
  const asked = turns
    .filter((turn) => turn.kind === "user")
    .find(({ text }) => contentTerms(text.slice(0, MAX_CHARACTERS)).length > 1);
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
    approach: stableId(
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
  const [own, others] = [new Set(contentTerms(a)), new Set(contentTerms(b))];
  const shared = [...own].filter((term) => others.has(term)).length;
  return shared > 0 && 2 * shared >= MIN_OVERLAP * (own.size + others.size);
}

/** It ended as the other did, and as far as either says why, for the same cause. */
export function repeats(one: Situation, other: Situation): boolean {
  const causes = [
    [one.evidence, other.evidence],
    [one.error?.text, other.error?.text],
  ].flatMap(([a, b]) => (a && b ? areAlike(a, b) : []));
  return (
    one.outcome.isSuccess === other.outcome.isSuccess &&
    (causes.length === 0 || causes.includes(true))
  );
}
