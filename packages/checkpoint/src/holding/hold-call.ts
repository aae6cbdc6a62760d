import type { ToolCall } from "@keelson/core-contracts";
import {
  quoteInexactArguments,
  readArguments,
  sha256,
  type ToolArguments,
  toCanonicalJson,
} from "@keelson/core-contracts";
import {
  deriveAllowances,
  explainVerdict,
  redactValue,
  removeQuotes,
  type Verdict,
} from "@keelson/safety";
import { type CallContext, toHolderId } from "../context.js";
import type { CheckpointDeps, ConversationDeps } from "../deps.js";
import { isSameAllowance } from "./allowances.js";
import { answerHold, toOwnerAnswer } from "./answer-hold.js";
import type { Held, Hold } from "./hold.js";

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
  return hold;
}

/** Finds the open holds with this caller, tool, arguments and folder. `call` is the form in which they are stored. */
async function findCallHolds(
  { store }: CheckpointDeps,
  context: CallContext,
  proposed: ToolCall,
  args: ToolArguments,
) {
  const { value, kinds } = await redactValue(args);
  const needsOwnText = kinds.length === 0 && quoteInexactArguments(proposed) !== proposed;
  const call = {
    arguments: needsOwnText ? proposed.arguments : toCanonicalJson(value),
    original: kinds.length > 0 ? sha256(toCanonicalJson(args)) : undefined,
    folder: context.folder,
  };
  const holds = (await store.holds.listCalls(toHolderId(context), proposed.name)).filter(
    ({ held }) =>
      held.kind === "call" &&
      held.arguments === call.arguments &&
      held.original === call.original &&
      held.folder === call.folder,
  );
  return { call, holds };
}

/** Marks a call's waiting holds as used. A held call that ran anyway was approved in the client's own prompt. */
export async function closeCallHolds(deps: CheckpointDeps, context: CallContext, call: ToolCall) {
  const checked = readArguments(quoteInexactArguments(call));
  const { holds } = await findCallHolds(
    deps,
    context,
    call,
    checked.kind === "valid" ? checked.arguments : {},
  );
  for (const hold of holds.filter(({ status }) => status === "waiting"))
    await deps.store.holds.move(hold, {
      from: "waiting",
      to: "used",
      actor: context.caller.entityId,
    });
}

/** Finds the call's hold or opens one, and asks a person if there is an `approve` callback. */
export async function holdCall(
  deps: ConversationDeps,
  context: CallContext,
  proposed: ToolCall,
  args: ToolArguments,
  given: Verdict,
): Promise<Hold> {
  const tool = proposed.name;
  const { caller, signal } = context;
  const { value: verdict } = await redactValue(given);
  const { call, holds } = await findCallHolds(deps, context, proposed, args);
  // An approval answers what the person was shown, and nothing that has come up since.
  const wasShown = ({ held }: Hold) =>
    held.kind === "call" &&
    deriveAllowances(tool, verdict).every((one) =>
      deriveAllowances(tool, held.verdict).some((shown) => isSameAllowance(one, shown)),
    );
  const matching = holds.filter(wasShown);
  const hold =
    matching.find(({ status }) => status !== "waiting") ??
    matching[0] ??
    (await openHold(
      deps,
      context,
      { kind: "call", tool, ...call, verdict: removeQuotes(verdict) },
      { status: "waiting" },
    ));
  if (hold.status !== "waiting" || !deps.approve) return hold;

  const explanation = explainVerdict(verdict);
  const answer = await deps.approve({
    id: hold.id,
    caller,
    tool,
    arguments: structuredClone(args),
    verdict,
    explanation,
    signal,
  });
  // The question was withdrawn or put off, so the hold keeps waiting.
  if (signal?.aborted || answer === "later") return hold;
  return answerHold(deps, hold, toOwnerAnswer(answer));
}
