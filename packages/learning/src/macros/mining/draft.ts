import { highestSensitivity } from "@keelson/core-contracts";
import { clean } from "@keelson/memory/internal";
import { contractsOf, type Present } from "../demoting/changes.js";
import type { Macro, MacroBody } from "../macro.js";
import { callsIn, type PastExample } from "./examples.js";
import { isPlainName } from "./fields.js";
import { guidanceIn } from "./guidance.js";
import type { Proposal } from "./propose.js";

const MAX_EXAMPLES = 10;

export const plainNameOf = (after: string) => `after-${after}`.slice(0, 64);

/**
 * Builds the body to store for a validated proposal, with the current state of its dependencies.
 */
export async function draftOf(
  { routine, support, savings }: Proposal<PastExample>,
  present: Present,
  earlier: Macro | undefined,
) {
  const entities: MacroBody["entities"] = {};
  for (const { actor } of support) entities[actor] = (await present.sources.accessOf(actor)).mark;

  const loaded = support.flatMap(({ skills }) => skills);
  const skills = [
    ...new Map(loaded.map(({ name, id, version }) => [id, { name, id, version }])).values(),
  ].filter(({ id }) => loaded.filter((one) => one.id === id).length * 2 >= support.length);

  const [first = {}, ...others] = support.flatMap((run) =>
    callsIn(run)
      .filter(({ name }) => name === routine.after)
      .map((call) => call.arguments),
  );
  const takes = Object.keys(first).filter(
    (name) => isPlainName(name) && others.every((given) => name in given),
  );

  const body: MacroBody = {
    name: earlier?.body.name ?? plainNameOf(routine.after),
    ...routine,
    ...(await clean(guidanceIn(routine, support))).value,
    contracts: contractsOf(routine, present),
    takes,
    skills,
    entities,
    savings,
    minedFrom: support.length,
    examples: support.slice(0, MAX_EXAMPLES).map(({ id }) => id),
    validatedAt: present.now,
    outdatedUntil: earlier?.body.outdatedUntil,
  };
  const sensitivity = highestSensitivity(
    "internal",
    ...new Set(support.map((run) => run.sensitivity)),
  );
  return { body, sensitivity };
}
