import { allowancesFor } from "@keelson/safety";
import type { CheckpointDeps } from "../deps.js";
import { checkpointFault } from "../faults.js";
import { newAllowances } from "./allowances.js";
import type { Hold } from "./hold.js";

export interface Answer {
  readonly approves: boolean;
  /** Allow what it was held for from now on. */
  readonly always?: boolean;
  readonly actor: string;
}

/** Records a person's answer. Whether they may give one is for the caller to check. */
export async function answerHold(
  deps: CheckpointDeps,
  hold: Hold,
  { approves, always, actor }: Answer,
): Promise<Hold> {
  const { id, project, status: from, held } = hold;
  const given =
    approves && always && held.kind === "call" ? allowancesFor(held.tool, held.verdict) : [];
  const allowances = await newAllowances(deps, given, { project, endUser: held.endUser });
  const isOpen = hold.expiresAt > deps.now() && from !== "used" && from !== "allowed";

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
  const expiresAt =
    held.kind === "call"
      ? deps.now() + Math.ceil(deps.policy().definition.approvalMinutes * 60_000)
      : hold.expiresAt;
  const to = given.length > 0 ? "allowed" : status;
  if (!(await deps.store.holds.move(hold, { from, to, actor, expiresAt, allowances })))
    throw closed(id, "was answered or used meanwhile");
  return { ...hold, status: to, expiresAt };
}

const closed = (id: string, what: string) =>
  checkpointFault("hold_closed", `${id} ${what}. If the call is made again, it gets a new id.`);
