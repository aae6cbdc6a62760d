import type { ToolCall } from "@keelson/core-contracts";
import type { Judgement } from "@keelson/safety";
import { type CallContext, toHolderId } from "../context.js";
import type { ConversationDeps } from "../deps.js";
import { checkpointFault } from "../faults.js";
import { judgeCall } from "../judging/judge-call.js";

const NOT_APPROVED = {
  waiting: "still waits for a person",
  declined: "was declined",
  used: "has been used",
  withdrawn: "was withdrawn",
  done: "has been settled",
  not_done: "has been settled",
};
const ASK_AGAIN = "Send the request without the id, for the model to make the call again";

/**
 * Returns an approved call to its own caller: once, or again with the same id to an identical retry. The call is judged
 * each time, since the policy may have changed.
 */
export async function redeemHold(
  deps: ConversationDeps,
  context: CallContext,
  id: string,
  callId: string,
): Promise<{ call: ToolCall; judgement: Judgement }> {
  const hold = await deps.store.holds.find(id);
  if (hold?.held.kind !== "call" || hold.holder !== toHolderId(context)) {
    throw checkpointFault(
      "hold_not_found",
      "This key, end user and conversation have no held call with that id.",
    );
  }
  const { held, status, expiresAt, handover } = hold;
  const isRetry = handover !== undefined && handover.attempt === context.attempt;
  const createClosedFault = (what: string) => checkpointFault("hold_closed", `${id} ${what}.`);
  if (expiresAt <= deps.now()) throw createClosedFault("has expired");
  if (status !== "approved" && status !== "allowed" && !isRetry)
    throw status === "waiting"
      ? checkpointFault("hold_waiting", `${id} ${NOT_APPROVED.waiting}.`)
      : createClosedFault(NOT_APPROVED[status]);
  if (held.original)
    throw createClosedFault(`had a credential in it, which was not stored. ${ASK_AGAIN}`);
  // After a redaction, the stored call is no longer the one that the model made.
  if (`${held.tool}${held.arguments}`.includes("█"))
    throw createClosedFault(`has words that are blacked out. ${ASK_AGAIN}`);

  const call = { id: handover?.callId ?? callId, name: held.tool, arguments: held.arguments };
  const judgement = await judgeCall(deps, { ...context, clientAsks: false }, call, hold);
  if (judgement.verdict.verdict !== "allow")
    throw createClosedFault(
      `cannot be used. ${judgement.message?.replace(/ It did not run\..*/s, "").replace(/\.$/, "")}`,
    );
  return { call, judgement };
}
