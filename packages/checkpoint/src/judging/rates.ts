import { deriveId } from "@keelson/core-contracts";
import type { Quota, Verdict } from "@keelson/safety";
import { type CallContext, getDelivery } from "../context.js";
import type { ConversationDeps } from "../deps.js";
import type { FullLimit, RateLimit } from "../store.js";

/** A conversation can be resumed at any time, so its sums last until its run is erased or expires. */
const CONVERSATION_SECONDS = 100 * 365 * 86_400;

/** Sums are kept in whole millionths, so that 0.1 and 0.2 make 0.3. */
const UNITS = 1_000_000;
const toUnits = (amount: number) => Math.ceil(Number((amount * UNITS).toPrecision(15)));

/**
 * Counts a call against each of its rates and caps. If one has no room, returns a denial and counts nothing.
 * Calls with the same `delivery` count once.
 */
export const consumeRateLimits = createCounter(toRateLimit);

/** For a call that may yet be refused in its client's prompt: its amounts count, and a rate only has to have room. */
export const reserveRateLimits = createCounter((context, quota) => {
  const limit = toRateLimit(context, quota);
  return quota.argument === undefined ? { ...limit, amount: 0, max: limit.max - 1 } : limit;
});

function createCounter(toLimit: typeof toRateLimit) {
  return async (
    { store, now }: ConversationDeps,
    context: CallContext,
    quotas: readonly Quota[],
    delivery = getDelivery(context),
  ): Promise<Verdict | undefined> => {
    if (quotas.length === 0) return undefined;
    const limits = quotas.map((quota) => toLimit(context, quota));
    const full = await store.consumeRateLimits(limits, delivery);
    const quota = full && quotas[limits.findIndex(({ key }) => key === full.key)];
    return quota && describeFullQuota(quota, full, now());
  };
}

function toRateLimit({ caller, run }: CallContext, quota: Quota): RateLimit {
  const { rule, argument, amounts, max, seconds = CONVERSATION_SECONDS } = quota;
  // A limit on a time leaves out the conversation and the project, which a caller can change at will.
  const counted = [caller.entityId, caller.onBehalfOf?.endUser ?? "", rule];
  if (argument === undefined) return { key: deriveId("rate", ...counted), amount: 1, max, seconds };
  return {
    key: deriveId("cap", ...counted, argument, String(quota.seconds ?? run)),
    amount: amounts.reduce((sum, one) => sum + toUnits(one), 0),
    max: toUnits(max),
    seconds,
    run: quota.seconds === undefined ? run : undefined,
  };
}

function describeFullQuota(quota: Quota, { used, fitsAt }: FullLimit, now: number): Verdict {
  const { rule, argument, max, seconds } = quota;
  const retry =
    seconds && fitsAt !== undefined ? [`try again in ${Math.ceil((fitsAt - now) / 1000)} s`] : [];
  if (argument === undefined)
    return { verdict: "deny", reason: "rate_exceeded", rule, detail: retry[0] };
  const left = Math.max(toUnits(max) - used, 0) / UNITS;
  const state = `${left} of ${max} is left${seconds ? "" : " in this conversation"}`;
  const detail = [state, ...retry].join("; ");
  return { verdict: "deny", reason: "cap_exceeded", rule, argument, detail };
}
