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

/** Gives the call that was approved under an id back to its own caller, once. The policy may have come to deny it since. */
export async function redeem(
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
  const { held, status, expiresAt } = hold;
  const closed = (what: string) => checkpointFault("hold_closed", `${id} ${what}.`);
  if (expiresAt <= deps.now()) throw closed("has expired");
  if (status !== "approved" && status !== "allowed")
    throw status === "waiting"
      ? checkpointFault("hold_waiting", `${id} ${NOT_APPROVED.waiting}.`)
      : closed(NOT_APPROVED[status]);
  if (held.original)
    throw closed(
      "had a credential in it, which was not stored. Send the request without the id, for the model to make the call again",
    );

  const call = { id: callId, name: held.tool, arguments: held.arguments };
  const judgement = await judgeCall(deps, context, call, hold);
  if (!judgement.proceeds)
    throw closed(
      `cannot be used. ${judgement.message?.replace(/ It did not run\..*/s, "").replace(/\.$/, "")}`,
    );
  return { call, judgement };
}
