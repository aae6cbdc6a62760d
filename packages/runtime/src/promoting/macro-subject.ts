import type { ArtifactRef } from "@keelson/core-contracts";
import { OWNER } from "@keelson/core-contracts";
import {
  findMacro,
  isVersion,
  type LearningDeps,
  macrosOf,
  type Shelved,
  shadowOf,
  storedMacros,
  summarise,
  viewOf,
} from "@keelson/learning";
import type { Candidate, Draft, Subject } from "@keelson/promotion";
import { wentWell } from "@keelson/runs";

/** One version of a macro, which names the versions of its children. */
export type MacroContent = ArtifactRef & { readonly after: string };

function draftOf(shelved: Shelved): Draft<MacroContent> {
  const { id, version, digest, project, origin, sensitivity, body } = shelved.macro;
  return {
    project,
    origin,
    sensitivity,
    target: id,
    sources: body.examples,
    summary: `Macro ${body.name} ${version}. ${summarise(shelved).summary}`,
    content: { id, version, digest, after: body.after },
  };
}

export function macroSubject(deps: LearningDeps): Subject<MacroContent> {
  const find = async ({ project, body }: Candidate<MacroContent>) =>
    (await macrosOf(deps, OWNER, project)).find((one) => isVersion(one, body.content));

  return {
    draft: async ({ project, name }) => draftOf(await findMacro(deps, OWNER, project, name)),

    /** One that only writes would never take a turn. */
    async unprompted() {
      const drafts: Draft<MacroContent>[] = [];
      for (const project of new Set((await storedMacros(deps)).map((macro) => macro.project)))
        for (const one of await macrosOf(deps, OWNER, project))
          if (!one.demotion && one.nested.steps.some(({ tool }) => one.isRead(tool)))
            drafts.push(draftOf(one));
      return drafts;
    },

    async describe(candidate) {
      const shelved = await find(candidate);
      if (!shelved) return "This version of the macro no longer stands.";
      const { after, steps, hints, plan } = viewOf(shelved);
      const said = [...hints, ...plan].map((line) => `It says, as the model: ${line}`);
      return [`After ${after}:`, ...steps.map((line) => `  ${line}`), ...said].join("\n");
    },

    async verify(candidate) {
      const shelved = await find(candidate);
      const detail =
        shelved?.demotion?.detail ??
        (shelved && summarise(shelved).wouldSave) ??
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
    widening: async () => undefined,

    async obsolescence(candidate) {
      const latest = (await macrosOf(deps, OWNER, candidate.project)).find(
        ({ macro }) => macro.id === candidate.body.target,
      );
      if (latest?.demotion) return `The macro is demoted. ${latest.demotion.detail}`;
      return latest && isVersion(latest, candidate.body.content)
        ? undefined
        : "The macro has been replaced or erased.";
    },

    async isReadOnlyMacro(candidate) {
      const shelved = await find(candidate);
      return shelved !== undefined && !summarise(shelved).writes;
    },

    floor: 0.6,
    async rehearse(candidate, since, signal) {
      const shelved = await find(candidate);
      return shelved ? shadowOf(deps, shelved, since, signal) : [];
    },
    judge: (_, run) => wentWell(deps, run),
  };
}
