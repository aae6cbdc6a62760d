import type { ArtifactRef } from "@keelson/core-contracts";
import { listCandidates, TRIAL_STAGES } from "@keelson/promotion";
import type { LearningDeps } from "../deps.js";

/** What a macro's candidate holds: one version, which itself names the versions of its children. */
export type MacroContent = ArtifactRef & { readonly after: string };

/** The promotion stage of each macro version, by `ID@VERSION`. */
export type MacroStages = ReadonlyMap<string, { stage: string; isInUse: boolean }>;

export async function readMacroStages(deps: LearningDeps, project: string): Promise<MacroStages> {
  const all = await listCandidates(deps, undefined);
  const macros = all.filter((one) => one.project === project && one.body.kind === "macro");
  return new Map(
    macros.map(({ status, body }) => {
      const { id, version } = body.content as MacroContent;
      const isInUse = [...TRIAL_STAGES, "production"].includes(status);
      return [`${id}@${version}`, { stage: status, isInUse }];
    }),
  );
}
