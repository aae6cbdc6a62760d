import type { ToolCall } from "@keelson/core-contracts";
import { quoteInexactArguments, readArguments } from "@keelson/core-contracts";
import { explainVerdict, removeQuotes, type Verdict } from "@keelson/safety";
import { type CallContext, toHolderId } from "../context.js";
import type { CheckpointDeps, ConversationDeps } from "../deps.js";
import { answerHold, toOwnerAnswer } from "./answer-hold.js";
import { findCallHolds, type ParsedCall, toStoredCall } from "./find-call-holds.js";
import type { Held, Hold } from "./hold.js";
import { showsObjections, spendHolds } from "./use-approval.js";

/** Opens a hold. It comes back withdrawn if its run has been cancelled meanwhile. */
export async function openHold(
  deps: ConversationDeps,
  party: CallContext,
  held: Held,
  {
    status,
    minutes = party.holdMinutes ?? deps.policy().definition.approvalMinutes,
    id = deps.ids(held.kind === "result" ? "res" : "apr"),
  }: { status: Hold["status"]; minutes?: number; id?: string },
): Promise<Hold> {
  const { caller, project, run, sensitivity = "internal" } = party;
  await deps.beforeHold();
  const time = deps.now();
  const hold: Hold = {
    id,
    project,
    run,
    sensitivity,
    status,
    time,
    actor: caller.entityId,
    holder: toHolderId(party),
    expiresAt: time + Math.ceil(minutes * 60_000),
    held: { ...held, endUser: caller.onBehalfOf?.endUser },
  };
  await deps.store.holds.add(hold);
  // A cancellation commits before it lists its run's holds, so either it finds this one or it is seen here.
  const isCancelled =
    status === "waiting" &&
    held.kind !== "outcome" &&
    !party.cleansUp &&
    (await deps.history?.readHalt(party)) === "cancelled";
  if (!isCancelled) return hold;
  await deps.store.holds.move(hold, { from: status, to: "withdrawn", actor: hold.actor });
  return { ...hold, status: "withdrawn" };
}

/** Closes the holds of a call that has run. A held call that ran anyway was approved in the client's own prompt. */
export async function closeCallHolds(deps: CheckpointDeps, context: CallContext, call: ToolCall) {
  const checked = readArguments(quoteInexactArguments(call));
  const args = checked.kind === "valid" ? checked.arguments : {};
  const holds = await findCallHolds(deps, context, { call, args });
  await spendHolds(deps, context, holds, ["waiting", "approved", "allowed"]);
}

/** Opens a hold for a call, unless one of `holds` waits already, and asks a person if there is an `approve` callback. */
export async function holdCall(
  deps: ConversationDeps,
  context: CallContext,
  parsed: ParsedCall,
  verdict: Verdict,
  holds: readonly Hold[],
): Promise<Hold> {
  const tool = parsed.call.name;
  const { caller, signal } = context;
  const hold =
    holds.find((one) => one.status === "waiting" && showsObjections(one, verdict)) ??
    (await openHold(
      deps,
      context,
      {
        kind: "call",
        tool,
        ...(await toStoredCall(context, parsed)),
        verdict: removeQuotes(verdict),
      },
      { status: "waiting" },
    ));
  if (hold.status !== "waiting" || !deps.approve) return hold;

  const explanation = explainVerdict(verdict);
  const answer = await deps.approve({
    id: hold.id,
    caller,
    tool,
    arguments: structuredClone(parsed.args),
    verdict,
    explanation,
    signal,
  });
  // The question was withdrawn or put off, so the hold keeps waiting.
  if (signal?.aborted || answer === "later") return hold;
  return answerHold(deps, hold, toOwnerAnswer(answer));
}
