import type { ToolCall } from "@keelson/core-contracts";
import { type Allowance, coversAllowance, deriveAllowances, type Verdict } from "@keelson/safety";
import type { CallContext } from "../context.js";
import type { CheckpointDeps } from "../deps.js";
import type { KeptAllowance } from "../store.js";
import { listAllowances } from "./allowances.js";
import { mayStillApprove } from "./approver.js";
import { type Hold, isAllowedAlways } from "./hold.js";

/** A call that is handed over just before its approval lapses can still be retried for this long. */
const MIN_RETRY_MS = 5 * 60_000;

/** Whether a hold shows every objection of a verdict. An approval answers those, and nothing that has come up since. */
export const showsObjections = ({ held }: Hold, verdict: Verdict) =>
  held.kind === "call" &&
  includesAll(deriveAllowances(held.tool, held.verdict), deriveAllowances(held.tool, verdict));

const includesAll = (all: readonly Allowance[], wanted: readonly Allowance[]) =>
  wanted.every((one) => all.some((other) => coversAllowance(other, one)));

/** Says why an approval no longer covers its call, whose verdict is now this one. Undefined if it does. */
export async function explainLapse(
  deps: CheckpointDeps,
  context: CallContext,
  hold: Hold,
  verdict: Verdict,
): Promise<string | undefined> {
  const { project, run, held, answer } = hold;
  if (held.kind !== "call") return "it is no call";
  if (verdict.verdict === "ask" && !showsObjections(hold, verdict))
    return "the call is now held for something that its approver was not shown";
  if (verdict.verdict === "ask" && isAllowedAlways(hold)) {
    const standing = await listAllowances(deps, context, held.tool);
    if (!includesAll(standing, deriveAllowances(held.tool, verdict)))
      return "its allowance no longer stands";
  }
  if (!(await mayStillApprove(deps, answer, { project, tool: held.tool })))
    return "whoever approved it has lost the right to";
  if (run !== context.run && (await deps.history?.readHalt({ ...context, run })) === "cancelled")
    return "the run that it was approved for has been cancelled";
  return undefined;
}

/** Uses an approval up, and notes which request gets its call. False if another request was first. */
export function consumeApproval(
  { store, now }: CheckpointDeps,
  { caller, attempt }: CallContext,
  hold: Hold,
  call: ToolCall,
) {
  const retry = attempt !== undefined && {
    handover: { attempt, callId: call.id },
    expiresAt: Math.max(hold.expiresAt, now() + MIN_RETRY_MS),
  };
  return store.holds.move(hold, {
    from: hold.status,
    to: "used",
    actor: caller.entityId,
    ...retry,
  });
}

/** Marks those of a call's holds that have these statuses as used, since the call has gone ahead without them. */
export async function spendHolds(
  { store }: CheckpointDeps,
  { caller }: CallContext,
  holds: readonly Hold[],
  statuses: readonly Hold["status"][],
  allowances?: readonly KeptAllowance[],
) {
  for (const hold of holds.filter(({ status }) => statuses.includes(status)))
    await store.holds.move(hold, {
      from: hold.status,
      to: "used",
      actor: caller.entityId,
      isAfterTheFact: true,
      allowances,
    });
}
