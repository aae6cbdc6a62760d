import type { ToolArguments } from "@keelson/core-contracts";
import { parseOutput, type RunTurn } from "@keelson/runs";
import type { Policy } from "@keelson/safety";
import { describeStep } from "../describe.js";
import { createReadCheck, parseTurns } from "../following/macro-state.js";
import type { Savings } from "../following/savings.js";
import { groupExamples } from "./examples.js";
import { proposeRoutines } from "./propose.js";

/** A run that is known to have gone well. Each call counts as one turn of the model. */
export interface SuccessfulRun {
  /** What the user asked. */
  readonly task: string;
  /** A `result` is text, or any JSON value. */
  readonly calls: readonly { name: string; arguments: ToolArguments; result: unknown }[];
}

/** Calls that repeatedly follow one tool's result, and that passed validation. */
export interface FoundRoutine {
  /** The tool whose result triggers the routine. */
  readonly after: string;
  /** Each step, as a sentence. */
  readonly steps: string[];
  /** What the routine would have saved in the runs that were held out from mining. */
  readonly savings: Savings;
}

/**
 * Finds the calls that repeat in successful runs, and validates them on held-out runs, as
 * `macro_mine` does. It stores and runs nothing. Pass the latest runs first.
 */
export async function findRoutines(
  runs: readonly SuccessfulRun[],
  { policy, signal }: { policy: Policy; signal?: AbortSignal },
): Promise<FoundRoutine[]> {
  const examples = runs.map((run, at) => ({ id: `${at}`, turns: parseTurns(toTurns(run)) }));
  const proposals = await proposeRoutines(groupExamples(examples), { policy }, { signal });
  const isRead = createReadCheck(policy);
  return proposals.flatMap(({ routine: { after, steps }, savings }) =>
    steps.length > 0
      ? { after, steps: steps.map((step) => describeStep(after, step, isRead)), savings }
      : [],
  );
}

const toTurns = ({ task, calls }: SuccessfulRun): RunTurn[] => [
  { kind: "user", text: task, origin: "user" },
  ...calls.map(({ name, arguments: given, result }, at): RunTurn => {
    const text = typeof result === "string" ? result : JSON.stringify(result ?? null);
    const answer = { ...parseOutput(text), isError: false };
    const call = { id: `call${at}`, name, arguments: JSON.stringify(given), answer };
    return { kind: "model", text: "", calls: [call] };
  }),
];
