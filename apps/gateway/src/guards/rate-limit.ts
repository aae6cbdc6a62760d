import type { MiddlewareHandler } from "hono";
import type { GatewayEnv } from "../env.js";
import { gatewayFault } from "../faults.js";

const MINUTE_MS = 60_000;
const SWEEP_THRESHOLD = 10_000;

/**
 * A token bucket for each sender, counted in this process alone. A sender may use a minute's
 * requests at once, and earns them back evenly. The returned function consumes one request and
 * returns 0, or returns the seconds to wait.
 */
export function createLimiter(perMinute: number, now: () => number) {
  /** The time at which each sender's bucket will be full again. */
  const refilledAt = new Map<string | undefined, number>();
  return (sender: string | undefined): number => {
    const time = now();
    if (refilledAt.size >= SWEEP_THRESHOLD && !refilledAt.has(sender))
      for (const [other, even] of refilledAt) if (even <= time) refilledAt.delete(other);
    // A bucket refills within a minute, so a later time means that the clock has been set back.
    if ((refilledAt.get(sender) ?? time) > time + MINUTE_MS + 1) refilledAt.delete(sender);
    const owed = Math.max((refilledAt.get(sender) ?? time) - time, 0) + MINUTE_MS / perMinute;
    const seconds = Math.max(Math.ceil(Math.round(owed - MINUTE_MS) / 1000), 0);
    if (seconds === 0) refilledAt.set(sender, time + owed);
    return seconds;
  };
}

export function limitRate(perMinute: number, now: () => number): MiddlewareHandler<GatewayEnv> {
  const secondsToWait = createLimiter(perMinute, now);
  return (context, next) => {
    const seconds = secondsToWait(context.var.caller.keyId);
    if (seconds === 0) return next();
    context.set("retryAfter", seconds);
    throw gatewayFault(
      "rate_limited",
      `A key may send ${perMinute} requests a minute. Try again in ${seconds} s.`,
    );
  };
}
