import { type Caller, isWithinCeiling, requireScope } from "@keelson/core-contracts";
import { requireUnnarrowed } from "@keelson/runs";
import { isReadOnlyTool } from "@keelson/safety";
import type { LearningDeps } from "../deps.js";
import { learningFault } from "../faults.js";
import type { NestedRoutine } from "./compile.js";
import { findDemotionCause, readEnvironment } from "./demoting/changes.js";
import type { IsRead } from "./following/macro-state.js";
import { inlineChildren } from "./inline-children.js";
import type { Demotion, Macro } from "./macro.js";
import { readStoredMacros } from "./stored.js";

/** A stored macro, with its children inlined and its dependencies checked. */
export interface LoadedMacro {
  readonly macro: Macro;
  readonly nested: NestedRoutine;
  readonly demotion?: Demotion;
  /** Follows the current policy. For an unlisted tool, it follows the policy that the macro was mined under. */
  readonly isRead: IsRead;
}

/** Loads a project's macros, leaving out those mined from runs too sensitive for the caller. */
export async function loadMacros(
  deps: LearningDeps,
  caller: Caller,
  project: string,
): Promise<LoadedMacro[]> {
  requireScope(requireUnnarrowed(caller), project, "internal");
  const environment = await readEnvironment(deps, "started");
  const all = await readStoredMacros(deps, project);
  const readable = all.filter(({ sensitivity }) =>
    isWithinCeiling(caller.grant.sensitivity, sensitivity),
  );
  const isRead = (tool: string) =>
    environment.policy.rulesFor(tool).length > 0
      ? isReadOnlyTool(environment.policy, tool)
      : all.some(({ body }) => body.contracts[tool]?.effect === "read");

  const loaded: LoadedMacro[] = [];
  for (const macro of readable) {
    const change = await findDemotionCause(macro, all, environment);
    const demotion = change && { reason: change.reason, detail: change.detail };
    loaded.push({ macro, nested: inlineChildren(macro, readable, isRead), demotion, isRead });
  }
  return loaded;
}

/** Loads one macro by its name or id, or throws `macro_not_found`. */
export async function findMacro(deps: LearningDeps, caller: Caller, project: string, name: string) {
  const found = (await loadMacros(deps, caller, project)).find(({ macro }) =>
    [macro.id, macro.body.name].includes(name),
  );
  if (found) return found;
  throw learningFault(
    "macro_not_found",
    `Project ${project} has no macro called ${name}. See: keelson macro list`,
  );
}
