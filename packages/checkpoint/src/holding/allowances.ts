import { type Allowance, coversAllowance, mayCoverTool } from "@keelson/safety";
import type { Party } from "../context.js";
import type { CheckpointDeps } from "../deps.js";
import type { KeptAllowance } from "../store.js";
import { type Approver, mayStillApprove } from "./approver.js";

/** The allowances that hold for a caller's calls of one tool. */
export async function listAllowances(
  deps: CheckpointDeps,
  { caller, project, run }: Party,
  tool: string,
) {
  const own = (await deps.store.allowances.list(project, run)).filter(
    (one) =>
      mayCoverTool(one, tool) &&
      (one.endUser === undefined || one.endUser === caller.onBehalfOf?.endUser),
  );
  return dropSuspended(deps, own, tool);
}

/**
 * An allowance is suspended while whoever gave it could not give it again, for `tool` or else for its own. Whoever
 * answers a client's prompt could say yes to each call there.
 */
async function dropSuspended(
  deps: CheckpointDeps,
  allowances: readonly KeptAllowance[],
  tool?: string,
) {
  const checked = new Map<string, boolean>();
  const standing: KeptAllowance[] = [];
  for (const one of allowances) {
    const approver = one.given?.isInClient ? undefined : one.given;
    const about = { project: one.project, tool: tool ?? one.tool };
    const key = JSON.stringify([approver?.actor, approver?.keyId, about.tool]);
    if (!checked.has(key)) checked.set(key, await mayStillApprove(deps, approver, about));
    if (checked.get(key)) standing.push(one);
  }
  return standing;
}

/** What people have allowed, for good or for one conversation. */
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

/** Gives an id to each allowance that does not stand already, and leaves out the others. */
export async function draftAllowances(
  deps: CheckpointDeps,
  wanted: readonly Allowance[],
  scope: Pick<KeptAllowance, "project" | "endUser" | "run">,
  { actor, keyId, isInClient }: Approver & { isInClient?: boolean },
) {
  if (wanted.length === 0) return [];
  const alike = (await deps.store.allowances.list(scope.project, scope.run)).filter(
    (kept) => kept.endUser === scope.endUser && wanted.some((one) => coversAllowance(kept, one)),
  );
  const kept = await dropSuspended(deps, alike);
  const given = { actor, keyId, isInClient, time: deps.now() };
  return wanted
    .filter(
      (one, at) => ![...kept, ...wanted.slice(0, at)].some((other) => coversAllowance(other, one)),
    )
    .map((one): KeptAllowance => ({ id: deps.ids("alw"), ...scope, ...one, given }));
}
