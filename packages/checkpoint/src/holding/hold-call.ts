import type { ToolCall, ToolResult } from "@keelson/core-contracts";
import { quoteInexactArguments, readArguments, toCanonicalJson } from "@keelson/core-contracts";
import { type Allowance, explainVerdict, removeQuotes } from "@keelson/safety";
import { type CallContext, isObserving, toHolderId } from "../context.js";
import type { CheckpointDeps, ConversationDeps } from "../deps.js";
import { consumeRateLimits } from "../judging/rates.js";
import { draftAllowances } from "./allowances.js";
import { answerHold, toOwnerAnswer } from "./answer-hold.js";
import { findCallHolds, type ParsedCall, toStoredCall } from "./find-call-holds.js";
import type { Held, HeldCall, Hold } from "./hold.js";
import { describeOffers } from "./offers.js";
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
export async function closeCallHolds(
  deps: ConversationDeps,
  context: CallContext,
  call: ToolCall,
  output: ToolResult,
) {
  const checked = readArguments(quoteInexactArguments(call));
  const args = checked.kind === "valid" ? checked.arguments : {};
  const holds = await findCallHolds(deps, context, { call, args }, { hasRun: true });
  const isYes = context.personAnswers && !isObserving(deps.policy(), context) && !isRefusal(output);
  // Of several holds of one call, the person was shown the latest.
  const shown = holds.findLast(({ run, status }) => run === context.run && status === "waiting");
  const rates = shown?.held.kind === "call" && !isRefusal(output) ? shown.held.rates : undefined;
  const quotas = (rates ?? []).map((rate) => ({ ...rate, amounts: [] }));
  await consumeRateLimits(deps, context, quotas, shown?.id);
  for (const hold of holds) {
    const allowances = isYes && hold === shown ? await draftPromptedAllowances(deps, hold) : [];
    await spendHolds(deps, context, [hold], ["waiting", "approved", "allowed"], allowances);
  }
}

/** A client may report a call that its user turned down as one that failed. */
const isRefusal = ({ value, isError }: ToolResult) =>
  isError &&
  /doesn't want|reject|declin|denied|cancel|interrupt/i.test(
    JSON.stringify(value ?? "").slice(0, 300),
  );

function draftPromptedAllowances(deps: CheckpointDeps, { project, run, actor, held }: Hold) {
  const covers = held.kind === "call" && held.isPrompted ? (held.covers ?? []) : [];
  const scope = { project, run, endUser: held.endUser };
  return draftAllowances(deps, covers, scope, { actor, isInClient: true });
}

/** What answering a held call can allow. A hold that an earlier conversation opened covers nothing in this one. */
export function describeHoldOffers(
  { project, run, held }: Hold,
  context: CallContext,
  reader: "person" | "model",
) {
  if (held.kind !== "call") throw new Error("Only a held call has offers.");
  const covers = run === context.run ? held.covers : undefined;
  return describeOffers(
    { ...held, covers: reader === "model" ? covers?.map(hideAuthor) : covers },
    project,
  );
}

/** A stranger chose the name, and a result that is withheld must not reach the model through it. */
const hideAuthor = ({ source, ...allowance }: Allowance): Allowance => ({
  ...allowance,
  source: source?.author
    ? { id: source.id, name: `what the same sender wrote in ${source.name}` }
    : source,
});

/** Opens a hold for a call, unless one of `holds` waits already, and asks a person if there is an `approve` callback. */
export async function holdCall(
  deps: ConversationDeps,
  context: CallContext,
  parsed: ParsedCall,
  { verdict, covers, rates }: Pick<HeldCall, "verdict" | "covers" | "rates">,
  holds: readonly Hold[],
): Promise<Hold> {
  const tool = parsed.call.name;
  const { caller, signal } = context;
  const isPrompted = (covers && context.personAnswers) || undefined;
  // A yes in a prompt is taken for a yes to the hold, so the two must promise the same.
  const fitsPrompt = ({ run, held }: Hold) =>
    held.kind === "call" &&
    held.isPrompted === isPrompted &&
    (!isPrompted ||
      (run === context.run && toCanonicalJson(held.covers) === toCanonicalJson(covers)));
  const hold =
    holds.find(
      (one) => one.status === "waiting" && showsObjections(one, verdict) && fitsPrompt(one),
    ) ??
    (await openHold(
      deps,
      context,
      {
        kind: "call",
        tool,
        ...(await toStoredCall(context, parsed)),
        verdict: removeQuotes(verdict),
        covers,
        isPrompted,
        rates,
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
    offers: describeHoldOffers(hold, context, "person"),
    signal,
  });
  // The question was withdrawn or put off, so the hold keeps waiting.
  if (signal?.aborted || answer === "later") return hold;
  return answerHold(deps, hold, toOwnerAnswer(answer));
}
