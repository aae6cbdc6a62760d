import { sha256, toCanonicalJson } from "@keelson/core-contracts";
import type { KnownTools, LearningDeps } from "../../deps.js";
import { createSourceChecker, type SourceChecker } from "../../sources.js";
import type { ReplayContext } from "../following/replay.js";
import type { Contract, Demotion, Macro } from "../macro.js";
import type { Routine } from "../routine.js";

/** The current state of everything that macros depend on. */
export interface MacroEnvironment extends ReplayContext {
  readonly tools: KnownTools;
  readonly sources: SourceChecker;
  readonly now: number;
}

export const readEnvironment = async (
  deps: LearningDeps,
  tools: "started" | "all",
): Promise<MacroEnvironment> => ({
  policy: deps.policy(),
  surroundings: deps.surroundings(),
  now: deps.now(),
  tools: await deps.tools(tools),
  sources: createSourceChecker(deps),
});

function buildContract(name: string, { policy, tools }: MacroEnvironment): Contract {
  const tool = tools.get(name);
  return {
    effect: [...new Set(policy.rulesFor(name).map(({ effect }) => effect))].sort().join(" and "),
    definition: tool && sha256(toCanonicalJson([tool.description ?? "", tool.inputSchema])),
  };
}

export const buildContracts = ({ after, steps }: Routine, environment: MacroEnvironment) =>
  Object.fromEntries(
    [after, ...steps.map(({ tool }) => tool)].map((name) => [
      name,
      buildContract(name, environment),
    ]),
  );

/** A reason to demote. `outdates` means that earlier runs are useless for mining the macro again. */
export type DemotionCause = Demotion & { readonly outdates?: boolean };

/**
 * Finds a dependency of a macro that has changed. Every read checks this, so a demotion takes
 * effect before it is recorded.
 */
export async function findDemotionCause(
  macro: Macro,
  all: readonly Macro[],
  environment: MacroEnvironment,
): Promise<DemotionCause | undefined> {
  const { demotion, steps, contracts, skills, entities } = macro.body;
  if (demotion) return demotion;
  if (JSON.stringify([macro.body.after, steps]).includes("█"))
    return { reason: "redacted", detail: "Words in its steps have been redacted." };

  for (const [tool, was] of Object.entries(contracts)) {
    // A tool that is unknown here, or that the policy does not list, has not necessarily changed.
    const { effect, definition } = buildContract(tool, environment);
    if (definition && was.definition && definition !== was.definition)
      return {
        reason: "contract_changed",
        detail: `The definition of ${tool} has changed.`,
        outdates: true,
      };
    if (effect && was.effect && effect !== was.effect)
      return {
        reason: "contract_changed",
        detail: `The effect of ${tool} was ${was.effect}, and is now ${effect}.`,
      };
  }
  for (const skill of skills)
    if (!(await environment.sources.isCurrent(skill)))
      return {
        reason: "skill_changed",
        detail: `The skill ${skill.name} has changed since ${skill.version}.`,
      };
  for (const [entity, mark] of Object.entries(entities))
    if ((await environment.sources.readAccess(entity)).mark !== mark)
      return {
        reason: "entity_changed",
        detail: `The access of ${entity}, whose runs it came from, has changed.`,
      };

  for (const { id, version } of macro.uses) {
    const child = all.find((one) => one.id === id);
    if (child?.version !== version || (await findDemotionCause(child, all, environment)))
      return {
        reason: "child_changed",
        detail: `Its child ${child?.body.name ?? id} has changed.`,
      };
  }
  return undefined;
}
