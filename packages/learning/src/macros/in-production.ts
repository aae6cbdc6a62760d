import { OWNER } from "@keelson/core-contracts";
import type { ArtifactRef } from "@keelson/core-contracts/internal";
import { isByMacro, type MacroTurn, type RunTurn } from "@keelson/runs";
import { onlyReads } from "@keelson/safety/internal";
import type { LearningDeps } from "../deps.js";
import { listStudiedRuns } from "../studied-run.js";
import { compile } from "./compile.js";
import { standingIn } from "./following/next-turn.js";
import { GOING_ON_MS, replay } from "./following/replay.js";
import { beatsOf } from "./following/scene.js";
import { macrosOf, type Shelved } from "./shelf.js";

/** How many of the latest runs are read, and in how many of those a macro is tried. */
const [MAX_READ, MAX_TRIED] = [5000, 100];

export const isVersion = ({ macro }: Shelved, { id, version }: ArtifactRef) =>
  macro.id === id && macro.version === version;

/** Under today's policy, so a call that has stopped being a read is never made. */
function compiled({ policy }: LearningDeps, { nested }: Shelved) {
  return { ...nested, steps: compile(nested, (tool) => onlyReads(policy(), tool)) };
}

/** For each of these versions that still stands and has something to do, its next turn in a conversation. */
export async function shortcutsIn(
  deps: LearningDeps,
  project: string,
  versions: readonly ArtifactRef[],
  turns: readonly RunTurn[],
): Promise<(MacroTurn | undefined)[]> {
  const { wantedBy, isFirst } = standingIn(turns, (tool) => onlyReads(deps.policy(), tool));
  const all = await macrosOf(deps, OWNER, project);
  return versions.map((version) => {
    const shelved = all.find((one) => isVersion(one, version) && !one.demotion);
    const calls = shelved ? wantedBy(compiled(deps, shelved)) : [];
    if (!shelved || calls.length === 0) return undefined;
    const { name, hints, plan } = shelved.macro.body;
    const text = [...hints, ...plan.map((step, at) => `${at + 1}. ${step}`)].join("\n");
    return { macro: version.id, name, calls, text: isFirst ? text : "" };
  });
}

/** For each of the latest finished runs that it would have had a part in, whether the model made at least half of its calls. */
export async function shadowOf(
  deps: LearningDeps,
  shelved: Shelved,
  since: number,
  signal?: AbortSignal,
) {
  const { journal, database, policy, surroundings, now } = deps;
  const judging = {
    policy: policy(),
    surroundings: surroundings(),
    macros: [compiled(deps, shelved)],
  };
  const results: boolean[] = [];
  let read = 0;
  for await (const run of listStudiedRuns(journal, database, {
    project: shelved.macro.project,
    by: "started",
    since,
  })) {
    signal?.throwIfAborted();
    if (++read > MAX_READ || results.length >= MAX_TRIED) break;
    const isOver = run.hasEnded || run.time < now() - GOING_ON_MS;
    // A recording is no real traffic, whenever it is imported.
    if (!isOver || run.workflow || (since > 0 && run.isRecording)) continue;
    const { calls, held, handedBack } = await replay(beatsOf(run.turns), judging);
    const all = [...calls, ...held];
    // What another macro has made says nothing of what the model would have.
    if (
      all.length + handedBack.length === 0 ||
      all.some(({ standsFor }) => standsFor && isByMacro(standsFor))
    )
      continue;
    results.push(2 * all.filter(({ standsFor }) => standsFor).length >= Math.max(all.length, 1));
  }
  return results;
}
