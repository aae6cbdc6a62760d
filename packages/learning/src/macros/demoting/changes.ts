import { canonicalJson, sha256 } from "@keelson/core-contracts/internal";
import type { KnownTools, LearningDeps } from "../../deps.js";
import { type Sources, sourcesNow } from "../../sources.js";
import type { Judging } from "../following/replay.js";
import type { Contract, Demotion, Macro } from "../macro.js";
import type { Routine } from "../routine.js";

/** The current state of everything that macros depend on. */
export interface Present extends Judging {
  readonly tools: KnownTools;
  readonly sources: Sources;
  readonly now: number;
}

export const presentOf = async (
  deps: LearningDeps,
  tools: "started" | "all",
): Promise<Present> => ({
  policy: deps.policy(),
  surroundings: deps.surroundings(),
  now: deps.now(),
  tools: await deps.tools(tools),
  sources: sourcesNow(deps),
});

function contractOf(name: string, { policy, tools }: Present): Contract {
  const tool = tools.get(name);
  return {
    effect: [...new Set(policy.rulesFor(name).map(({ effect }) => effect))].sort().join(" and "),
    definition: tool && sha256(canonicalJson([tool.description ?? "", tool.inputSchema])),
  };
}

export const contractsOf = ({ after, steps }: Routine, present: Present) =>
  Object.fromEntries(
    [after, ...steps.map(({ tool }) => tool)].map((name) => [name, contractOf(name, present)]),
  );

/**
 * A reason to demote. `outdates` means that earlier runs are useless for mining the macro again.
 */
export type Change = Demotion & { readonly outdates?: boolean };

/**
 * Finds a dependency of a macro that has changed. Every read checks this, so a demotion takes
 * effect before it is recorded.
 */
export async function changeUnder(
  macro: Macro,
  all: readonly Macro[],
  present: Present,
): Promise<Change | undefined> {
  const { demotion, steps, contracts, skills, entities } = macro.body;
  if (demotion) return demotion;
  if (JSON.stringify([macro.body.after, steps]).includes("█"))
    return { reason: "redacted", detail: "Words in its steps have been redacted." };

  for (const [tool, was] of Object.entries(contracts)) {
    // A tool that is unknown here, or that the policy does not list, has not necessarily changed.
    const { effect, definition } = contractOf(tool, present);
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
    if (!(await present.sources.isCurrent(skill)))
      return {
        reason: "skill_changed",
        detail: `The skill ${skill.name} has changed since ${skill.version}.`,
      };
  for (const [entity, mark] of Object.entries(entities))
    if ((await present.sources.accessOf(entity)).mark !== mark)
      return {
        reason: "entity_changed",
        detail: `The access of ${entity}, whose runs it came from, has changed.`,
      };

  for (const { id, version } of macro.uses) {
    const child = all.find((one) => one.id === id);
    if (child?.version !== version || (await changeUnder(child, all, present)))
      return {
        reason: "child_changed",
        detail: `Its child ${child?.body.name ?? id} has changed.`,
      };
  }
  return undefined;
}
