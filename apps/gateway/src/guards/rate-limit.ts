import type { MiddlewareHandler } from "hono";
import type { Env } from "../env.js";
import { gatewayFault } from "../faults.js";

const MINUTE_MS = 60_000;

/** Each key may send a minute's worth at once, and earns it back evenly. It is counted in this process alone. */
export function rateLimit(perMinute: number, now: () => number): MiddlewareHandler<Env> {
  /** When each key will have earned everything back. */
  const evenAt = new Map<string | undefined, number>();
  return (context, next) => {
    const [{ keyId }, time] = [context.var.caller, now()];
    const owed = Math.max((evenAt.get(keyId) ?? 0) - time, 0) + MINUTE_MS / perMinute;
    const seconds = Math.ceil(Math.round(owed - MINUTE_MS) / 1000);
    if (seconds > 0) {
      context.set("retryAfter", seconds);
      throw gatewayFault(
        "rate_limited",
        `A key may send ${perMinute} requests a minute. Try again in ${seconds} s.`,
      );
    }
    evenAt.set(keyId, time + owed);
    return next();
  };
}
