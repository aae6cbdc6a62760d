import { OWNER } from "@keelson/core-contracts";
import type { Candidate, CandidateDraft, Subject, Traffic } from "@keelson/promotion";
import { type RunPromotions, readRunSuccess } from "@keelson/runs";
import type { LearningDeps } from "../deps.js";
import { isMacroVersion, planMacroTurns, replayShadow } from "./in-production.js";
import { findMacro, type LoadedMacro, loadMacros } from "./load-macros.js";
import type { MacroContent } from "./stages.js";
import { readStoredMacros } from "./stored.js";
import { toMacroSummary, toMacroView } from "./view.js";

function toDraft(loaded: LoadedMacro): CandidateDraft<MacroContent> {
  const { id, version, digest, project, origin, sensitivity, body } = loaded.macro;
  return {
    project,
    origin,
    sensitivity,
    target: id,
    sources: body.examples,
    summary: `Macro ${body.name} ${version}. ${toMacroSummary(loaded).summary}`,
    content: { id, version, digest, after: body.after },
  };
}

/** Teaches promotion to take a macro to production. */
export function createMacroSubject(deps: LearningDeps): Subject<MacroContent> {
  const find = async ({ project, body }: Candidate<MacroContent>) =>
    (await loadMacros(deps, OWNER, project)).find((one) => isMacroVersion(one, body.content));

  return {
    draft: async ({ project, name }) => toDraft(await findMacro(deps, OWNER, project, name)),

    /** A macro that only writes is left out, since it would never take a turn. */
    async listAutomaticDrafts() {
      const drafts: CandidateDraft<MacroContent>[] = [];
      for (const project of new Set((await readStoredMacros(deps)).map((macro) => macro.project)))
        for (const one of await loadMacros(deps, OWNER, project))
          if (!one.demotion && one.nested.steps.some(({ tool }) => one.isRead(tool)))
            drafts.push(toDraft(one));
      return drafts;
    },

    async describe(candidate) {
      const loaded = await find(candidate);
      if (!loaded) return "This version of the macro no longer stands.";
      const { after, steps, hints, plan } = toMacroView(loaded);
      const said = [...hints, ...plan].map((line) => `It says, as the model: ${line}`);
      return [`After ${after}:`, ...steps.map((line) => `  ${line}`), ...said].join("\n");
    },

    async verify(candidate) {
      const loaded = await find(candidate);
      const detail =
        loaded?.demotion?.detail ??
        (loaded && toMacroSummary(loaded).wouldSave) ??
        "It has been replaced.";
      return { basis: "replayed", passed: loaded !== undefined && !loaded.demotion, detail };
    },

    async measure(candidate) {
      const {
        runs = 0,
        turns = 0,
        turnsSaved = 0,
      } = (await find(candidate))?.macro.body.savings ?? {};
      const metric = "the model's turns in held-out runs, leaving out its children's part";
      return {
        basis: "replayed",
        metric,
        better: "lower",
        before: turns,
        after: turns - turnsSaved,
        samples: Math.max(runs, 1),
      };
    },

    // A macro calls only tools offered to the model, as the same caller, through the same checkpoint.
    findWidening: async () => undefined,

    async findObsolescence(candidate) {
      const latest = (await loadMacros(deps, OWNER, candidate.project)).find(
        ({ macro }) => macro.id === candidate.body.target,
      );
      if (latest?.demotion) return `The macro is demoted. ${latest.demotion.detail}`;
      return latest && isMacroVersion(latest, candidate.body.content)
        ? undefined
        : "The macro has been replaced or erased.";
    },

    async isReadOnlyMacro(candidate) {
      const loaded = await find(candidate);
      return loaded !== undefined && !toMacroSummary(loaded).writes;
    },

    floor: 0.6,
    async replayRuns(candidate, since, signal) {
      const loaded = await find(candidate);
      return loaded ? replayShadow(deps, loaded, since, signal) : [];
    },
    judge: (_, run) => readRunSuccess(deps, run),
  };
}

/** Returns the function that lets a macro, promoted or on trial, take a run's next turn. */
export const createMacroTurnFinder =
  (deps: LearningDeps, traffic: Traffic): RunPromotions["findMacroTurn"] =>
  async (run, listTurns, mayMake) => {
    const live = await traffic.listLive<MacroContent>("macro", run);
    const turns = live.length > 0 ? listTurns() : [];
    const called = new Set(
      turns.flatMap((turn) => (turn.kind === "model" ? turn.calls.map(({ name }) => name) : [])),
    );
    const triggered = live.filter(({ body }) => called.has(body.content.after));
    if (triggered.length === 0) return undefined;

    const versions = triggered.map(({ body }) => body.content);
    const planned = await planMacroTurns(deps, run.project, versions, turns);
    for (const [at, candidate] of triggered.entries()) {
      const turn = planned[at];
      if (turn && (await mayMake(turn.calls)) && (await traffic.enrol(candidate, run))) return turn;
    }
    return undefined;
  };
