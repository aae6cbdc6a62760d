import { coreFault, OWNER } from "@keelson/core-contracts";
import { coversAllowance, deriveAllowances } from "@keelson/safety";
import type { Approval, CheckpointDeps } from "../deps.js";
import { checkpointFault } from "../faults.js";
import { draftAllowances } from "./allowances.js";
import type { Approver } from "./approver.js";
import { findTwinHolds } from "./find-call-holds.js";
import type { Hold } from "./hold.js";
import { CLOSED, isAllowedAlways } from "./hold.js";

export interface HoldAnswer extends Approver {
  readonly approves: boolean;
  /** Also allow the values that the call was held for, from now on. */
  readonly always?: boolean;
  /** Also allow what the hold says that a yes covers, for the rest of its conversation. */
  readonly conversation?: boolean;
  /** The person knows that it was declined, or that its allowance was revoked, and approves it anyway. */
  readonly overrule?: boolean;
}

/** Converts the answer that an embedding program gives for its user. Any other value declines. */
export const toOwnerAnswer = (answer: Exclude<Approval, "later">): HoldAnswer => ({
  approves: answer === true || answer === "conversation" || answer === "always",
  conversation: answer === "conversation",
  always: answer === "always",
  actor: OWNER.entityId,
});

/** Records a person's answer. Whether they may give one is for the caller to check. */
export async function answerHold(
  deps: CheckpointDeps,
  hold: Hold,
  { approves, always, conversation, overrule, ...approver }: HoldAnswer,
): Promise<Hold> {
  const { id, project, status: from, held } = hold;
  const { actor } = approver;
  if (held.kind === "outcome" && (approves || from !== "waiting")) {
    const advice = `Say whether it took effect with: keelson settle ${id} done, or not-done`;
    throw from === "waiting"
      ? coreFault("invalid_input", `${id} is a call that was started. ${advice}`)
      : createSettledFault(id);
  }
  const call = approves && held.kind === "call" ? held : undefined;
  const isAlways = call !== undefined && always === true;
  const covered = conversation ? (call?.covers ?? []) : [];
  const given = isAlways ? deriveAllowances(call.tool, call.verdict) : covered;
  const allowances = await draftAllowances(
    deps,
    given,
    { project, endUser: held.endUser, run: isAlways ? undefined : hold.run },
    approver,
  );
  if (from === "withdrawn")
    throw checkpointFault(
      "hold_closed",
      `${id} was withdrawn, since its run no longer needs an answer.`,
    );
  const twins = await findTwinHolds(deps, hold);
  if (approves && !overrule) requireNoRefusal(hold, twins, allowances.length > 0);
  const isOpen = hold.expiresAt > deps.now() && !CLOSED.includes(from);

  // A call that was let through in a client's own prompt can still be allowed for longer.
  if (!isOpen && given.length > 0) {
    await deps.store.allowances.add(allowances, actor);
    await applyToTwins(deps, twins, true, actor);
    return hold;
  }
  if (!approves && hold.handover) {
    await deps.store.holds.endHandover(id);
    throw createClosedFault(id, "has been used, and may have run. No retry will get it now");
  }
  if (!isOpen)
    throw createClosedFault(
      id,
      from === "used"
        ? "has been used"
        : from === "allowed"
          ? "has been allowed for good"
          : "has expired",
    );

  const status = approves ? "approved" : "declined";
  const computeExpiry = () =>
    deps.now() + Math.ceil(deps.policy().definition.approvalMinutes * 60_000);
  // A workflow's approval lasts as long as its hold: it covers only one step, and no worker may be up
  // for a while.
  const earliestExpiry = (await deps.history?.isAwaited(hold)) ? hold.expiresAt : 0;
  const expiresAt =
    held.kind === "call" ? Math.max(computeExpiry(), earliestExpiry) : hold.expiresAt;
  const to = isAlways ? "allowed" : status;
  const answer = { ...approver, time: deps.now(), always: isAlways || undefined };
  if (!(await deps.store.holds.move(hold, { from, to, actor, expiresAt, answer, allowances })))
    throw createClosedFault(id, "was answered or used meanwhile");
  await applyToTwins(deps, twins, approves, actor);
  if (!approves) await revokeCovered(deps, [hold, ...twins], actor);
  return { ...hold, status: to, expiresAt, answer };
}

/** An approval may come from a card or a button that was shown before someone said no. */
function requireNoRefusal(hold: Hold, twins: readonly Hold[], addsAllowance: boolean) {
  const declined = [hold, ...twins].find(({ status }) => status === "declined");
  const isRevoked = addsAllowance && isAllowedAlways(hold);
  if (!declined && !isRevoked) return;
  const what = declined
    ? `has been declined${declined === hold ? "" : `, as ${declined.id}`}`
    : "was allowed for good, and that no longer stands";
  throw checkpointFault(
    "hold_closed",
    `${hold.id} ${what}. To approve it anyway: keelson approve ${hold.id} --overrule`,
  );
}

/** Taking an approval back also takes back what it covered. */
async function revokeCovered({ store }: CheckpointDeps, holds: readonly Hold[], actor: string) {
  for (const { project, run, held, status } of holds) {
    if (status !== "approved" || held.kind !== "call" || !held.covers) continue;
    for (const kept of await store.allowances.list(project, run))
      if (held.covers.some((one) => coversAllowance(kept, one)))
        await store.allowances.remove(kept, actor);
  }
}

/** An answer is about a call, so the opposite answer to any other hold of that call goes. */
async function applyToTwins(
  { store }: CheckpointDeps,
  twins: readonly Hold[],
  approves: boolean,
  actor: string,
) {
  const opposite = approves ? ["declined"] : ["approved", "allowed"];
  for (const twin of twins.filter(({ status }) => opposite.includes(status)))
    await store.holds.move(twin, { from: twin.status, to: "withdrawn", actor });
}

/** Records what a person found out about a call whose outcome was unknown. */
export async function settleHold(
  { store }: CheckpointDeps,
  hold: Hold,
  tookEffect: boolean,
  actor: string,
) {
  if (hold.held.kind !== "outcome")
    throw coreFault("invalid_input", `${hold.id} is no unknown outcome. Approve or decline it.`);
  const to = tookEffect ? "done" : "not_done";
  if (await store.holds.move(hold, { from: "waiting", to, actor })) return to;
  throw createSettledFault(hold.id);
}

const createSettledFault = (id: string) =>
  checkpointFault("hold_closed", `${id} has been answered, or has expired.`);

const createClosedFault = (id: string, what: string) =>
  checkpointFault("hold_closed", `${id} ${what}. If the call is made again, it gets a new id.`);
