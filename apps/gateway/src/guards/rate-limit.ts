import type { MiddlewareHandler } from "hono";
import type { Env } from "../env.js";
import { gatewayFault } from "../faults.js";

const MINUTE_MS = 60_000;
const SWEPT_AT = 10_000;

/**
 * Each sender may send a minute's worth at once, and earns it back evenly. It is counted in this
 * process alone. The limiter takes a turn and returns 0, or returns the seconds until there is one.
 */
export function createLimiter(perMinute: number, now: () => number) {
  /** When each sender will have earned everything back. */
  const evenAt = new Map<string | undefined, number>();
  return (sender: string | undefined): number => {
    const time = now();
    if (evenAt.size >= SWEPT_AT && !evenAt.has(sender))
      for (const [other, even] of evenAt) if (even <= time) evenAt.delete(other);
    // Nobody owes more than a minute, unless the clock has been set back.
    if ((evenAt.get(sender) ?? time) > time + MINUTE_MS + 1) evenAt.delete(sender);
    const owed = Math.max((evenAt.get(sender) ?? time) - time, 0) + MINUTE_MS / perMinute;
    const seconds = Math.max(Math.ceil(Math.round(owed - MINUTE_MS) / 1000), 0);
    if (seconds === 0) evenAt.set(sender, time + owed);
    return seconds;
  };
}

export function rateLimit(perMinute: number, now: () => number): MiddlewareHandler<Env> {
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
