import { sha256 } from "@keelson/core-contracts/internal";
import { isByMacro } from "@keelson/runs";
import type { LearningDeps } from "../../deps.js";
import type { Doubt, Sources } from "../../sources.js";
import { listStudiedRuns, type StudiedRun } from "../../studied-run.js";
import { type Beat, beatsOf, isAnswered } from "../following/scene.js";

/** A verified success, as far as mining goes by it. */
export interface Example extends Partial<Pick<StudiedRun, "endUser" | "workflow">> {
  readonly id: string;
  readonly beats: readonly Beat[];
}

/** One from the journal, which also knows who made the run, and with which skills. */
export type PastExample = Example & Omit<StudiedRun, "turns">;

export type PassedOver = "unverified" | "failed" | "workflow" | Doubt;

export const MAX_RUNS = 2000;
/** Of results, which are all in memory while they are mined. */
const MAX_CHARACTERS = 100_000_000;
/** With fewer, one would have nothing left to mine from. */
const MIN_CASES = 6;

export const exampleOf = ({ turns, ...run }: StudiedRun): PastExample => ({
  ...run,
  beats: beatsOf(turns),
});

/** A project's latest verified successes, and how many runs were passed over on the way, by why. */
export async function readExamples(
  { journal, database }: LearningDeps,
  sources: Sources,
  { project, limit = MAX_RUNS, signal }: { project: string; limit?: number; signal?: AbortSignal },
) {
  const examples: PastExample[] = [];
  const passedOver: Partial<Record<PassedOver, number>> = {};
  let characters = 0;

  async function reasonAgainst(run: StudiedRun): Promise<PassedOver | undefined> {
    if (!run.outcome?.isSuccess) return run.outcome ? "failed" : "unverified";
    // Its calls follow a definition already.
    return run.workflow && !run.workflow.plan ? "workflow" : sources.doubtAbout(run);
  }

  for await (const run of listStudiedRuns(journal, database, { project, by: "ended" })) {
    signal?.throwIfAborted();
    if (examples.length >= limit || characters > MAX_CHARACTERS)
      return { examples, passedOver, isCut: true };
    const reason = await reasonAgainst(run);
    if (reason) {
      passedOver[reason] = (passedOver[reason] ?? 0) + 1;
      continue;
    }
    const example = exampleOf(run);
    examples.push(example);
    for (const { answer } of callsIn(example)) characters += answer?.text.length ?? 0;
  }
  return { examples, passedOver, isCut: false };
}

export const callsIn = ({ beats }: Pick<Example, "beats">) =>
  beats.flatMap((beat) => (beat.kind === "model" ? beat.calls : []));

/** The runs in which each tool gave a result, and the model went on from it. What a macro did would only confirm itself. */
export function byTool<Run extends Example>(examples: readonly Run[]): [string, Run[]][] {
  const found = new Map<string, Run[]>();
  for (const example of examples) {
    const followed = example.beats.flatMap((beat, at) => {
      const next = example.beats[at + 1];
      const isFollowed =
        beat.kind === "model" && next?.kind === "model" && next.calls.some(isByMacro);
      return isFollowed ? beat.calls.map(({ name }) => name) : [];
    });
    for (const name of new Set(
      callsIn(example)
        .filter(isAnswered)
        .map(({ name }) => name),
    )) {
      if (followed.includes(name)) continue;
      if (!found.has(name)) found.set(name, []);
      found.get(name)?.push(example);
    }
  }
  return [...found].sort(([a], [b]) => (a < b ? -1 : 1));
}

/**
 * Holds out a third of the runs that used a tool, spread evenly over what they called next. Runs that first gave it the
 * same arguments, such as those about one customer, are one case: they stay on one side, and count once. Where that leaves
 * too few cases, each run is its own.
 */
export function split<Run extends Example>(tool: string, examples: readonly Run[]) {
  const firsts = examples.map((run) => {
    const calls = callsIn(run);
    const at = calls.findIndex(({ name }) => name === tool);
    const next = calls.slice(at).find(({ name }) => name !== tool)?.name ?? "";
    return { run: run.id, key: calls[at]?.key ?? "", next };
  });
  const isVaried = new Set(firsts.map(({ key }) => key)).size >= MIN_CASES;
  const cases = new Map(
    firsts.map(({ run, key }, at) => [run, sha256(isVaried ? key : `${firsts.length - at}`)]),
  );
  const caseOf = (run: string) => cases.get(run) ?? run;

  const places = new Map(firsts.map(({ run, next }) => [caseOf(run), `${next} ${caseOf(run)}`]));
  const ordered = [...places].sort(([, a], [, b]) => (a < b ? -1 : 1));
  const held = new Set(ordered.filter((_, at) => at % 3 === 2).map(([one]) => one));
  return {
    caseOf,
    mined: examples.filter(({ id }) => !held.has(caseOf(id))),
    heldOut: examples.filter(({ id }) => held.has(caseOf(id))),
  };
}
