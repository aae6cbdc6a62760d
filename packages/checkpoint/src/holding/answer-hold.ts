import { coreFault, OWNER } from "@keelson/core-contracts";
import { deriveAllowances } from "@keelson/safety";
import type { CheckpointDeps } from "../deps.js";
import { checkpointFault } from "../faults.js";
import { newAllowances } from "./allowances.js";
import type { Hold } from "./hold.js";
import { CLOSED } from "./hold.js";

export interface HoldAnswer {
  readonly approves: boolean;
  /** Allow what it was held for from now on. */
  readonly always?: boolean;
  readonly actor: string;
}

/** What the embedding program says for its user. Anything that is not a plain yes declines. */
export const ownersAnswer = (answer: boolean | "always"): HoldAnswer => ({
  approves: answer === true || answer === "always",
  always: answer === "always",
  actor: OWNER.entityId,
});

/** Records a person's answer. Whether they may give one is for the caller to check. */
export async function answerHold(
  deps: CheckpointDeps,
  hold: Hold,
  { approves, always, actor }: HoldAnswer,
): Promise<Hold> {
  const { id, project, status: from, held } = hold;
  if (held.kind === "outcome" && (approves || from !== "waiting")) {
    const advice = `Say whether it took effect with: keelson settle ${id} done, or not-done`;
    throw from === "waiting"
      ? coreFault("invalid_input", `${id} is a call that was started. ${advice}`)
      : settledAlready(id);
  }
  const given =
    approves && always && held.kind === "call" ? deriveAllowances(held.tool, held.verdict) : [];
  const allowances = await newAllowances(deps, given, { project, endUser: held.endUser });
  if (from === "withdrawn")
    throw checkpointFault(
      "hold_closed",
      `${id} was withdrawn, since its run no longer needs an answer.`,
    );
  const isOpen = hold.expiresAt > deps.now() && !CLOSED.includes(from);

  // What was let through in a client's own prompt can still be allowed for good.
  if (!isOpen && given.length > 0) {
    await deps.store.allowances.add(allowances, actor);
    return hold;
  }
  if (!isOpen)
    throw closed(
      id,
      from === "used"
        ? "has been used"
        : from === "allowed"
          ? "has been allowed for good"
          : "has expired",
    );

  const status = approves ? "approved" : "declined";
  const stands = () => deps.now() + Math.ceil(deps.policy().definition.approvalMinutes * 60_000);
  // A workflow's is for one step, and no worker may be up for a while.
  const least = (await deps.history?.isAwaited(hold)) ? hold.expiresAt : 0;
  const expiresAt = held.kind === "call" ? Math.max(stands(), least) : hold.expiresAt;
  const to = given.length > 0 ? "allowed" : status;
  if (!(await deps.store.holds.move(hold, { from, to, actor, expiresAt, allowances })))
    throw closed(id, "was answered or used meanwhile");
  return { ...hold, status: to, expiresAt };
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
  throw settledAlready(hold.id);
}

const settledAlready = (id: string) =>
  checkpointFault("hold_closed", `${id} has been answered, or has expired.`);

const closed = (id: string, what: string) =>
  checkpointFault("hold_closed", `${id} ${what}. If the call is made again, it gets a new id.`);
