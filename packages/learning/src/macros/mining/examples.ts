import { sha256 } from "@keelson/core-contracts";
import { isMacroCall } from "@keelson/runs";
import type { LearningDeps } from "../../deps.js";
import type { Doubt, SourceChecker } from "../../sources.js";
import { listStudiedRuns, type StudiedRun } from "../../studied-run.js";
import { isAnswered, type ParsedTurn, parseTurns } from "../following/macro-state.js";

/** The parts of a verified successful run that mining uses. */
export interface MiningExample extends Partial<Pick<StudiedRun, "endUser" | "workflow">> {
  readonly id: string;
  readonly turns: readonly ParsedTurn[];
}

/** An example from the journal, which also records who made the run and with which skills. */
export type PastExample = MiningExample & Omit<StudiedRun, "turns">;

export type ExclusionReason = "unverified" | "failed" | "workflow" | Doubt;

export const MAX_RUNS = 2000;
/** The limit on the total length of results, which are all held in memory during mining. */
const MAX_CHARACTERS = 100_000_000;
/** With fewer cases, holding some out would leave too little to mine. */
const MIN_CASES = 6;

export const toExample = ({ turns, ...run }: StudiedRun): PastExample => ({
  ...run,
  turns: parseTurns(turns),
});

/** Reads a project's latest verified successes, and counts the skipped runs by reason. */
export async function readExamples(
  { journal, database }: LearningDeps,
  sources: SourceChecker,
  { project, limit = MAX_RUNS, signal }: { project: string; limit?: number; signal?: AbortSignal },
) {
  const examples: PastExample[] = [];
  const passedOver: Partial<Record<ExclusionReason, number>> = {};
  let characters = 0;

  async function findExclusion(run: StudiedRun): Promise<ExclusionReason | undefined> {
    if (!run.outcome?.isSuccess) return run.outcome ? "failed" : "unverified";
    // A workflow's calls follow a definition already, unless a model planned them.
    return run.workflow && !run.workflow.plan ? "workflow" : sources.findDoubt(run);
  }

  for await (const run of listStudiedRuns(journal, database, { project, by: "ended" })) {
    signal?.throwIfAborted();
    if (examples.length >= limit || characters > MAX_CHARACTERS)
      return { examples, passedOver, isCut: true };
    const reason = await findExclusion(run);
    if (reason) {
      passedOver[reason] = (passedOver[reason] ?? 0) + 1;
      continue;
    }
    const example = toExample(run);
    examples.push(example);
    for (const { answer } of listCalls(example)) characters += answer?.text.length ?? 0;
  }
  return { examples, passedOver, isCut: false };
}

export const listCalls = ({ turns }: Pick<MiningExample, "turns">) =>
  turns.flatMap((turn) => (turn.kind === "model" ? turn.calls : []));

/**
 * Groups runs by each tool that gave a result in them. A run is left out for a tool that a macro
 * followed, since mining it would only confirm that macro.
 */
export function groupExamples<Run extends MiningExample>(
  examples: readonly Run[],
): [string, Run[]][] {
  const found = new Map<string, Run[]>();
  for (const example of examples) {
    const followed = example.turns.flatMap((turn, at) => {
      const next = example.turns[at + 1];
      const isFollowed =
        turn.kind === "model" && next?.kind === "model" && next.calls.some(isMacroCall);
      return isFollowed ? turn.calls.map(({ name }) => name) : [];
    });
    const answered = listCalls(example).filter(isAnswered);
    for (const name of new Set(answered.map((call) => call.name))) {
      if (followed.includes(name)) continue;
      if (!found.has(name)) found.set(name, []);
      found.get(name)?.push(example);
    }
  }
  return [...found].sort(([a], [b]) => (a < b ? -1 : 1));
}

/**
 * Holds out a third of the runs that used a tool, spread evenly over what they called next. Runs
 * whose first call of the tool had the same arguments, such as those about one customer, are one
 * case: they stay on one side of the split, and count once. If that leaves too few cases, each run
 * is its own case.
 */
export function splitHeldOut<Run extends MiningExample>(tool: string, examples: readonly Run[]) {
  const firsts = examples.map((run) => {
    const calls = listCalls(run);
    const at = calls.findIndex(({ name }) => name === tool);
    const next = calls.slice(at).find(({ name }) => name !== tool)?.name ?? "";
    return { run: run.id, key: calls[at]?.key ?? "", next };
  });
  const isVaried = new Set(firsts.map(({ key }) => key)).size >= MIN_CASES;
  const cases = new Map(
    firsts.map(({ run, key }, at) => [run, sha256(isVaried ? key : `${firsts.length - at}`)]),
  );
  const getCase = (run: string) => cases.get(run) ?? run;

  const places = new Map(firsts.map(({ run, next }) => [getCase(run), `${next} ${getCase(run)}`]));
  const ordered = [...places].sort(([, a], [, b]) => (a < b ? -1 : 1));
  const held = new Set(ordered.filter((_, at) => at % 3 === 2).map(([one]) => one));
  return {
    getCase,
    mined: examples.filter(({ id }) => !held.has(getCase(id))),
    heldOut: examples.filter(({ id }) => held.has(getCase(id))),
  };
}
