import { highestSensitivity } from "@keelson/core-contracts";
import { cleanForStorage } from "@keelson/safety";
import { buildContracts, type MacroEnvironment } from "../demoting/changes.js";
import type { Macro, MacroBody } from "../macro.js";
import { isPlainName } from "./call-index.js";
import { listCalls, type PastExample } from "./examples.js";
import { extractGuidance } from "./guidance.js";
import type { RoutineProposal } from "./propose.js";

const MAX_EXAMPLES = 10;

export const buildDefaultName = (after: string) => `after-${after}`.slice(0, 64);

/** Builds the body to store for a validated proposal, with the current state of its dependencies. */
export async function draftMacro(
  { routine, support, savings }: RoutineProposal<PastExample>,
  environment: MacroEnvironment,
  earlier: Macro | undefined,
) {
  const entities: MacroBody["entities"] = {};
  for (const { actor } of support)
    entities[actor] = (await environment.sources.readAccess(actor)).mark;

  const loaded = support.flatMap(({ skills }) => skills);
  const skills = [
    ...new Map(loaded.map(({ name, id, version }) => [id, { name, id, version }])).values(),
  ].filter(({ id }) => loaded.filter((one) => one.id === id).length * 2 >= support.length);

  const [first = {}, ...others] = support.flatMap((run) =>
    listCalls(run)
      .filter(({ name }) => name === routine.after)
      .map((call) => call.arguments),
  );
  const takes = Object.keys(first).filter(
    (name) => isPlainName(name) && others.every((given) => name in given),
  );

  const body: MacroBody = {
    name: earlier?.body.name ?? buildDefaultName(routine.after),
    ...routine,
    ...(await cleanForStorage(extractGuidance(routine, support))).value,
    contracts: buildContracts(routine, environment),
    takes,
    skills,
    entities,
    savings,
    minedFrom: support.length,
    examples: support.slice(0, MAX_EXAMPLES).map(({ id }) => id),
    validatedAt: environment.now,
    outdatedUntil: earlier?.body.outdatedUntil,
  };
  const sensitivity = highestSensitivity(
    "internal",
    ...new Set(support.map((run) => run.sensitivity)),
  );
  return { body, sensitivity };
}
