import type { ArtifactRef } from "@keelson/core-contracts";
import { OWNER } from "@keelson/core-contracts";
import {
  findMacro,
  isMacroVersion,
  type LearningDeps,
  type LoadedMacro,
  loadMacros,
  readStoredMacros,
  replayShadow,
  toMacroSummary,
  toMacroView,
} from "@keelson/learning";
import type { Candidate, CandidateDraft, Subject } from "@keelson/promotion";
import { wentWell } from "@keelson/runs";

/** One version of a macro, which names the versions of its children. */
export type MacroContent = ArtifactRef & { readonly after: string };

function draftOf(shelved: LoadedMacro): CandidateDraft<MacroContent> {
  const { id, version, digest, project, origin, sensitivity, body } = shelved.macro;
  return {
    project,
    origin,
    sensitivity,
    target: id,
    sources: body.examples,
    summary: `Macro ${body.name} ${version}. ${toMacroSummary(shelved).summary}`,
    content: { id, version, digest, after: body.after },
  };
}

export function macroSubject(deps: LearningDeps): Subject<MacroContent> {
  const find = async ({ project, body }: Candidate<MacroContent>) =>
    (await loadMacros(deps, OWNER, project)).find((one) => isMacroVersion(one, body.content));

  return {
    draft: async ({ project, name }) => draftOf(await findMacro(deps, OWNER, project, name)),

    /** One that only writes would never take a turn. */
    async listAutomaticDrafts() {
      const drafts: CandidateDraft<MacroContent>[] = [];
      for (const project of new Set((await readStoredMacros(deps)).map((macro) => macro.project)))
        for (const one of await loadMacros(deps, OWNER, project))
          if (!one.demotion && one.nested.steps.some(({ tool }) => one.isRead(tool)))
            drafts.push(draftOf(one));
      return drafts;
    },

    async describe(candidate) {
      const shelved = await find(candidate);
      if (!shelved) return "This version of the macro no longer stands.";
      const { after, steps, hints, plan } = toMacroView(shelved);
      const said = [...hints, ...plan].map((line) => `It says, as the model: ${line}`);
      return [`After ${after}:`, ...steps.map((line) => `  ${line}`), ...said].join("\n");
    },

    async verify(candidate) {
      const shelved = await find(candidate);
      const detail =
        shelved?.demotion?.detail ??
        (shelved && toMacroSummary(shelved).wouldSave) ??
        "It has been replaced.";
      return { basis: "replayed", passed: shelved !== undefined && !shelved.demotion, detail };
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

    // It calls only what the model has been offered, as the same caller, through the same checkpoint.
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
      const shelved = await find(candidate);
      return shelved !== undefined && !toMacroSummary(shelved).writes;
    },

    floor: 0.6,
    async replayRuns(candidate, since, signal) {
      const shelved = await find(candidate);
      return shelved ? replayShadow(deps, shelved, since, signal) : [];
    },
    judge: (_, run) => wentWell(deps, run),
  };
}
