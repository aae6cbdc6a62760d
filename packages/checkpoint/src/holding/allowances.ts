import type { Allowance } from "@keelson/safety";
import type { Party } from "../context.js";
import type { CheckpointDeps } from "../deps.js";
import type { KeptAllowance } from "../store.js";
import { type Approver, mayStillApprove } from "./approver.js";

/** The allowances that hold for a caller's calls of one tool. */
export async function listAllowances(
  deps: CheckpointDeps,
  { caller, project }: Omit<Party, "run">,
  tool: string,
) {
  const own = (await deps.store.allowances.list(project)).filter(
    (one) =>
      one.tool === tool &&
      (one.endUser === undefined || one.endUser === caller.onBehalfOf?.endUser),
  );
  return dropSuspended(deps, own);
}

/** An allowance is suspended while whoever gave it could not give it again. */
async function dropSuspended(deps: CheckpointDeps, allowances: readonly KeptAllowance[]) {
  const checked = new Map<string, boolean>();
  const standing: KeptAllowance[] = [];
  for (const one of allowances) {
    const key = JSON.stringify([one.given?.actor, one.given?.keyId, one.tool]);
    if (!checked.has(key)) checked.set(key, await mayStillApprove(deps, one.given, one));
    if (checked.get(key)) standing.push(one);
  }
  return standing;
}

/** The tools and values that people have allowed permanently. */
export interface Allowances {
  list(project: string): Promise<(KeptAllowance & { suspended?: true })[]>;
  /** Returns the allowance with its id, or an empty list if it exists already. */
  add(allowance: Allowance, project: string, approver: Approver): Promise<KeptAllowance[]>;
  remove(allowance: KeptAllowance, actor: string): Promise<void>;
}

export const createAllowances = (deps: CheckpointDeps): Allowances => ({
  remove: deps.store.allowances.remove,
  async list(project) {
    const all = await deps.store.allowances.list(project);
    const standing = new Set(await dropSuspended(deps, all));
    return all.map((one) => (standing.has(one) ? one : { ...one, suspended: true }));
  },
  async add(allowance, project, approver) {
    const added = await draftAllowances(deps, [allowance], { project }, approver);
    await deps.store.allowances.add(added, approver.actor);
    return added;
  },
});

export const isSameAllowance = (a: Allowance, b: Allowance) =>
  a.tool === b.tool && a.argument === b.argument && a.value === b.value;

/** Gives an id to each allowance that does not stand already, and leaves out the others. */
export async function draftAllowances(
  deps: CheckpointDeps,
  wanted: readonly Allowance[],
  scope: Pick<KeptAllowance, "project" | "endUser">,
  { actor, keyId }: Approver,
) {
  const alike = (await deps.store.allowances.list(scope.project)).filter(
    (kept) => kept.endUser === scope.endUser && wanted.some((one) => isSameAllowance(one, kept)),
  );
  const kept = await dropSuspended(deps, alike);
  const given = { actor, keyId, time: deps.now() };
  return wanted
    .filter(
      (one, at) => ![...kept, ...wanted.slice(0, at)].some((other) => isSameAllowance(one, other)),
    )
    .map((one): KeptAllowance => ({ id: deps.ids("alw"), ...scope, ...one, given }));
}
