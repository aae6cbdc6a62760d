import type { ToolCall } from "@keelson/core-contracts";
import { deriveId } from "@keelson/core-contracts";
import type { Policy, Verdict } from "@keelson/safety";
import { type CallContext, getDelivery } from "../context.js";
import type { ConversationDeps } from "../deps.js";

/** Counts the call against each of its rate limits. If one is full, returns a denial and counts nothing. */
export async function consumeRateLimits(
  { store, now, registry }: ConversationDeps,
  policy: Policy,
  context: CallContext,
  { name }: ToolCall,
): Promise<Verdict | undefined> {
  const { caller } = context;
  const rules = new Set(
    [name, registry?.tools.get(name)?.listing?.definition.name ?? name].flatMap(policy.rulesFor),
  );
  // The key leaves out the conversation and the project, which a caller can change at will.
  const limits = [...rules].flatMap(({ id, rate }) =>
    rate
      ? {
          rule: id,
          key: deriveId("rate", caller.entityId, caller.onBehalfOf?.endUser ?? "", id),
          ...rate,
        }
      : [],
  );
  const fitsAt =
    limits.length > 0 ? await store.consumeRateLimits(limits, getDelivery(context)) : undefined;
  if (fitsAt === undefined) return undefined;
  const detail = `try again in ${Math.ceil((fitsAt - now()) / 1000)} s`;
  return {
    verdict: "deny",
    reason: "rate_exceeded",
    rule: limits.map(({ rule }) => rule).join(", "),
    detail,
  };
}
