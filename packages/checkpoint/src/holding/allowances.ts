import type { Allowance } from "@keelson/safety";
import type { Party } from "../context.js";
import type { CheckpointDeps } from "../deps.js";
import type { KeptAllowance } from "../store.js";

export async function listAllowances(
  { store }: Pick<CheckpointDeps, "store">,
  { caller, project }: Omit<Party, "run">,
) {
  const all = await store.allowances.list(project);
  return all.filter(
    ({ endUser }) => endUser === undefined || endUser === caller.onBehalfOf?.endUser,
  );
}

/** The tools and values that people have allowed permanently. */
export interface Allowances {
  list(project: string): Promise<KeptAllowance[]>;
  /** Returns the allowance with its id, or an empty list if it exists already. */
  add(allowance: Allowance, project: string, actor: string): Promise<KeptAllowance[]>;
  remove(allowance: KeptAllowance, actor: string): Promise<void>;
}

export const createAllowances = (deps: CheckpointDeps): Allowances => ({
  ...deps.store.allowances,
  async add(allowance, project, actor) {
    const added = await draftAllowances(deps, [allowance], { project });
    await deps.store.allowances.add(added, actor);
    return added;
  },
});

export const isSameAllowance = (a: Allowance, b: Allowance) =>
  a.tool === b.tool && a.argument === b.argument && a.value === b.value;

/** Gives an id to each allowance that is not stored already, and leaves out the others. */
export async function draftAllowances(
  { store, ids }: CheckpointDeps,
  given: readonly Allowance[],
  scope: Pick<KeptAllowance, "project" | "endUser">,
) {
  const kept = (await store.allowances.list(scope.project)).filter(
    ({ endUser }) => endUser === scope.endUser,
  );
  return given
    .filter(
      (one, at) => ![...kept, ...given.slice(0, at)].some((other) => isSameAllowance(one, other)),
    )
    .map((one): KeptAllowance => ({ id: ids("alw"), ...scope, ...one }));
}
