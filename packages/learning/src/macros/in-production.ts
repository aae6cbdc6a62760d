import { type ArtifactRef, OWNER } from "@keelson/core-contracts";
import { isMacroCall, type MacroTurn, type RunTurn } from "@keelson/runs";
import type { LearningDeps } from "../deps.js";
import { listStudiedRuns } from "../studied-run.js";
import { compileMacro } from "./compile.js";
import { createReadCheck, parseTurns } from "./following/macro-state.js";
import { replayMacros, UNFINISHED_RUN_MS } from "./following/replay.js";
import { trackConversation } from "./following/track-conversation.js";
import { type LoadedMacro, loadMacros } from "./load-macros.js";

/** How many recent runs are read, and in how many of them a macro is replayed. */
const [MAX_READ, MAX_TRIED] = [5000, 100];

/** Whether a loaded macro is the version that a reference names. */
export const isMacroVersion = ({ macro }: LoadedMacro, { id, version }: ArtifactRef) =>
  macro.id === id && macro.version === version;

/** Compiles under the current policy, so that a tool which has stopped being a read is never called. */
const compileLoaded = ({ policy }: LearningDeps, { nested }: LoadedMacro) =>
  compileMacro(nested, createReadCheck(policy()));

/**
 * Plans each macro version's next turn in a conversation. An entry is undefined if that version is
 * demoted, has been replaced or has nothing to do.
 */
export async function planMacroTurns(
  deps: LearningDeps,
  project: string,
  versions: readonly ArtifactRef[],
  turns: readonly RunTurn[],
): Promise<(MacroTurn | undefined)[]> {
  const { planCalls, isFirst } = trackConversation(turns, createReadCheck(deps.policy()));
  const all = await loadMacros(deps, OWNER, project);
  return versions.map((version) => {
    const loaded = all.find((one) => isMacroVersion(one, version) && !one.demotion);
    const calls = loaded ? planCalls(compileLoaded(deps, loaded)) : [];
    if (!loaded || calls.length === 0) return undefined;
    const { name, hints, plan } = loaded.macro.body;
    const text = [...hints, ...plan.map((step, at) => `${at + 1}. ${step}`)].join("\n");
    return { macro: version.id, name, calls, text: isFirst ? text : "" };
  });
}

/**
 * Replays a macro in shadow. For each recent finished run in which it would have acted, says
 * whether the model made at least half of the macro's calls.
 */
export async function replayShadow(
  deps: LearningDeps,
  loaded: LoadedMacro,
  since: number,
  signal?: AbortSignal,
) {
  const { journal, database, policy, surroundings, now } = deps;
  const replayContext = {
    policy: policy(),
    surroundings: surroundings(),
    macros: [compileLoaded(deps, loaded)],
  };
  const results: boolean[] = [];
  let read = 0;
  for await (const run of listStudiedRuns(journal, database, {
    project: loaded.macro.project,
    by: "started",
    since,
  })) {
    signal?.throwIfAborted();
    if (++read > MAX_READ || results.length >= MAX_TRIED) break;
    const isOver = run.hasEnded || run.time < now() - UNFINISHED_RUN_MS;
    // An imported recording never counts as live traffic, whenever it was imported.
    if (!isOver || run.workflow || (since > 0 && run.isRecording)) continue;
    const { calls, held, handedBack } = await replayMacros(parseTurns(run.turns), replayContext);
    const all = [...calls, ...held];
    // A call that another macro made says nothing about what the model would have done.
    if (
      all.length + handedBack.length === 0 ||
      all.some(({ standsFor }) => standsFor && isMacroCall(standsFor))
    )
      continue;
    results.push(2 * all.filter(({ standsFor }) => standsFor).length >= Math.max(all.length, 1));
  }
  return results;
}
