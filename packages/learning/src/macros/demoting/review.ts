import type { LearningDeps } from "../../deps.js";
import { createSourceChecker } from "../../sources.js";
import { listStudiedRuns } from "../../studied-run.js";
import { UNFINISHED_RUN_MS } from "../following/replay.js";
import type { Macro } from "../macro.js";
import { listCalls, MAX_RUNS, toExample } from "../mining/examples.js";
import { lockMacros, readStoredMacros, saveMacro } from "../stored.js";
import { scoreRoutine } from "../validating/score-routine.js";
import { type DemotionCause, findDemotionCause, type MacroEnvironment } from "./changes.js";

const UNUSED_DAYS = 30;
/** The most and the fewest recent runs that a macro is judged on. */
const LATEST_RUNS = { most: 20, least: 5 };
const MIN_SHARE_RIGHT = 0.4;

interface ReviewOptions {
  readonly project: string;
  readonly signal?: AbortSignal;
}

/** Records a demotion for each macro whose dependencies have changed, or that recent runs have no use for. */
export async function reviewMacros(
  deps: LearningDeps,
  environment: MacroEnvironment,
  actor: string,
  reviewing: ReviewOptions,
) {
  const { project } = reviewing;
  const valid = (await readStoredMacros(deps, project)).filter(({ body }) => !body.demotion);
  if (valid.length === 0) return [];
  const disused = await findDisusedMacros(deps, valid, environment, reviewing);

  return deps.database.transaction(async (tx) => {
    await lockMacros(tx, project);
    const all = await readStoredMacros(deps, project, tx);
    const now = { ...environment, sources: createSourceChecker(deps, tx) };
    const demoted: Macro[] = [];
    // Repeat until nothing changes, since a parent may be visited before its child is demoted.
    for (let count = -1; count < demoted.length; ) {
      count = demoted.length;
      for (const [at, macro] of all.entries()) {
        if (macro.body.demotion) continue;
        const change = (await findDemotionCause(macro, all, now)) ?? disused.get(macro.digest);
        if (!change) continue;
        const { outdates, ...demotion } = change;
        const { validatedAt, outdatedUntil: before } = macro.body;
        const outdatedUntil = outdates
          ? environment.now
          : disused.has(macro.digest)
            ? validatedAt
            : before;
        all[at] = await saveMacro(deps, tx, actor, {
          ...macro,
          body: { ...macro.body, demotion, outdatedUntil },
        });
        demoted.push(all[at]);
      }
    }
    return demoted;
  });
}

/**
 * Finds the macros that are unused or have stopped matching, by digest. It replays the runs since
 * each was validated, whatever their outcomes.
 */
async function findDisusedMacros(
  deps: LearningDeps,
  macros: readonly Macro[],
  environment: MacroEnvironment,
  { project, signal }: ReviewOptions,
) {
  const since = environment.now - UNUSED_DAYS * 86_400_000;
  const tallies = macros.map((macro) => ({ macro, isUsed: false, runs: 0, right: 0, wrong: 0 }));
  let read = 0;

  for await (const past of listStudiedRuns(deps.journal, deps.database, {
    project,
    by: "started",
    since,
  })) {
    signal?.throwIfAborted();
    const open = tallies.filter(
      ({ macro, runs }) => runs < LATEST_RUNS.most && past.time > macro.body.validatedAt,
    );
    if (open.length === 0 || ++read > MAX_RUNS) break;
    const run = toExample(past);
    const tools = new Set(listCalls(run).map(({ name }) => name));
    for (const tally of open.filter(({ macro }) => tools.has(macro.body.after))) {
      const tried = await scoreRoutine(tally.macro.body, [run], environment);
      const [right, wrong] = [tried.right.length, tried.wrong.length + tried.mismatches];
      tally.isUsed ||= right + wrong > 0 || tried.objection !== "";
      const isOver = run.outcome !== undefined || run.time < environment.now - UNFINISHED_RUN_MS;
      if (!isOver || right + wrong === 0) continue;
      tally.runs += 1;
      tally.right += right;
      tally.wrong += wrong;
    }
  }

  const found = new Map<string, DemotionCause>();
  for (const { macro, isUsed, runs, right, wrong } of tallies) {
    if (!isUsed && macro.body.validatedAt <= since && read <= MAX_RUNS)
      found.set(macro.digest, {
        reason: "unused",
        detail: `No run has had a use for it in ${UNUSED_DAYS} days.`,
      });
    if (runs >= LATEST_RUNS.least && right < MIN_SHARE_RIGHT * (right + wrong))
      found.set(macro.digest, {
        reason: "stopped_matching",
        detail: `In its latest ${runs} runs, it was right ${right} times out of ${right + wrong}.`,
      });
  }
  return found;
}
