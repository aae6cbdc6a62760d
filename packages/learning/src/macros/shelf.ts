import { type Caller, isWithin, requireScope } from "@keelson/core-contracts/internal";
import { unnarrowed } from "@keelson/execution/internal";
import { onlyReads } from "@keelson/safety/internal";
import type { LearningDeps } from "../deps.js";
import { learningFault } from "../faults.js";
import type { Nested } from "./compile.js";
import { changeUnder, presentOf } from "./demoting/changes.js";
import type { IsRead } from "./following/scene.js";
import type { Demotion, Macro } from "./macro.js";
import { nest } from "./nest.js";
import { storedMacros } from "./stored.js";

/** A stored macro, with its children inlined and its dependencies checked. */
export interface Shelved {
  readonly macro: Macro;
  readonly nested: Nested;
  readonly demotion?: Demotion;
  /**
   * Follows the current policy. For an unlisted tool, it follows the policy that the macro was
   * mined under.
   */
  readonly isRead: IsRead;
}

/** Loads a project's macros, leaving out those mined from runs too sensitive for the caller. */
export async function macrosOf(
  deps: LearningDeps,
  caller: Caller,
  project: string,
): Promise<Shelved[]> {
  requireScope(unnarrowed(caller), project, "internal");
  const present = await presentOf(deps, "started");
  const all = await storedMacros(deps, project);
  const readable = all.filter(({ sensitivity }) => isWithin(caller.grant.sensitivity, sensitivity));
  const isRead = (tool: string) =>
    present.policy.rulesFor(tool).length > 0
      ? onlyReads(present.policy, tool)
      : all.some(({ body }) => body.contracts[tool]?.effect === "read");

  const shelved: Shelved[] = [];
  for (const macro of readable) {
    const change = await changeUnder(macro, all, present);
    const demotion = change && { reason: change.reason, detail: change.detail };
    shelved.push({ macro, nested: nest(macro, readable, isRead), demotion, isRead });
  }
  return shelved;
}

/** Loads one macro by its name or id, or throws `macro_not_found`. */
export async function findMacro(deps: LearningDeps, caller: Caller, project: string, name: string) {
  const found = (await macrosOf(deps, caller, project)).find(({ macro }) =>
    [macro.id, macro.body.name].includes(name),
  );
  if (found) return found;
  throw learningFault(
    "macro_not_found",
    `Project ${project} has no macro called ${name}. See: keelson macro list`,
  );
}
