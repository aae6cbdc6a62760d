import {
  type Allowance,
  type Policy,
  type Quota,
  redactValue,
  redactVerdict,
  type Verdict,
} from "@keelson/safety";
import { type CallContext, isObserving } from "../context.js";
import type { ConversationDeps } from "../deps.js";
import { findCallHolds, type ParsedCall } from "../holding/find-call-holds.js";
import type { Hold } from "../holding/hold.js";
import { describeHoldOffers, holdCall } from "../holding/hold-call.js";
import type { Offers } from "../holding/offers.js";
import { consumeApproval, explainLapse, spendHolds } from "../holding/use-approval.js";
import { consumeRateLimits, reserveRateLimits } from "./rates.js";

export interface CallDecision {
  readonly verdict: Verdict;
  readonly hold?: string;
  readonly offers?: Offers;
  /** Why the approval that was presented does not let the call through. */
  readonly lapse?: string;
  /** A person has just approved the call under this hold. They may have taken long, so it is to be judged again. */
  readonly approved?: Hold;
}

/** A call that the policy does not deny. */
interface UndeniedCall extends ParsedCall {
  readonly verdict: Verdict;
  readonly holds: readonly Hold[];
  readonly quotas: readonly Quota[];
  /** What a yes may allow for the rest of the conversation. */
  readonly covers: readonly Allowance[];
  /** If this is given, the call goes ahead only by that approval. */
  readonly approved?: Hold;
}

/** Decides a call by what people have answered to its holds, and holds it if nobody has. */
export async function applyAnswers(
  deps: ConversationDeps,
  policy: Policy,
  context: CallContext,
  undenied: UndeniedCall,
): Promise<CallDecision> {
  const { call, holds, quotas, approved } = undenied;
  // A hold has its verdict with credentials redacted, so that is the form to compare.
  const verdict = await redactVerdict(undenied.verdict);
  const { rule } = verdict;
  const refuse = ({ id }: Hold): CallDecision => ({
    verdict: { verdict: "deny", reason: "person_declined", rule },
    hold: id,
  });

  /** Undefined if another request has used the approval first. */
  async function useApproval(hold: Hold): Promise<CallDecision | undefined> {
    if (!hold.handover) {
      // Requests that race for one approval make one call, and count as one.
      const refusal = await consumeRateLimits(deps, context, quotas, hold.id);
      if (refusal) return { verdict: refusal };
      if (!(await consumeApproval(deps, context, hold, call))) return undefined;
    }
    return { verdict: { verdict: "allow", reason: "person_approved", rule }, hold: hold.id };
  }

  const declined = holds.find(({ status }) => status === "declined");
  if (declined && (approved || verdict.verdict === "ask")) return refuse(declined);

  if (approved) {
    const lapse = await explainLapse(deps, context, approved, verdict);
    return (
      (lapse ? undefined : await useApproval(approved)) ?? {
        verdict: approved.held.kind === "call" ? approved.held.verdict : verdict,
        lapse: lapse ?? "its approval has just been used, or taken back",
      }
    );
  }

  if (verdict.verdict === "allow") {
    const refusal = await consumeRateLimits(deps, context, quotas);
    if (!refusal) await spendHolds(deps, context, holds, ["approved", "allowed"]);
    // Nobody is asked this time, so its result must not be taken for a yes to an earlier prompt.
    const prompted = holds.filter(({ run }) => context.clientAsks && run === context.run);
    if (!refusal) await spendHolds(deps, context, prompted, ["waiting"]);
    return { verdict: refusal ?? verdict };
  }
  if (isObserving(policy, context)) return { verdict };

  const isSameStep = ({ handover }: Hold) =>
    handover &&
    handover.attempt === context.attempt &&
    (context.isSingleCall || context.attempt === call.id);
  for (const hold of holds.filter((one) => one.status === "approved" || isSameStep(one))) {
    if (await explainLapse(deps, context, hold, verdict)) continue;
    const decision = await useApproval(hold);
    if (decision) return decision;
    const current = await findCallHolds(deps, context, undenied);
    return applyAnswers(deps, policy, context, { ...undenied, holds: current });
  }

  // What has a credential in it is not stored, and so is asked about each time.
  const { value, kinds } = await redactValue([...undenied.covers]);
  const covers = value.length > 0 && kinds.length === 0 ? value : undefined;
  const rates = quotas
    .filter(({ argument }) => context.clientAsks && argument === undefined)
    .map(({ rule, max, seconds }) => ({ rule, max, seconds }));
  const held = { verdict, covers, rates: rates.length > 0 ? rates : undefined };
  const hold = await holdCall(deps, context, undenied, held, holds);
  if (hold.status === "withdrawn") return { verdict: { verdict: "deny", reason: "run_cancelled" } };
  if (hold.status === "declined") return refuse(hold);
  if (hold.status !== "waiting") return { verdict, hold: hold.id, approved: hold };
  // A yes in the client's own prompt runs the call without asking again, so its amounts are set aside now.
  if (context.clientAsks) {
    const isNew = !holds.some(({ id }) => id === hold.id);
    const refusal = await reserveRateLimits(deps, context, quotas, isNew ? hold.id : undefined);
    if (refusal && isNew)
      await deps.store.holds.move(hold, { from: "waiting", to: "withdrawn", actor: hold.actor });
    if (refusal) return { verdict: refusal };
  }
  const offers = describeHoldOffers(hold, context, context.clientAsks ? "person" : "model");
  return { verdict, hold: hold.id, offers };
}
