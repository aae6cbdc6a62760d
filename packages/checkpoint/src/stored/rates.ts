import type { Clock } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { resolveSpool } from "@keelson/event-store";
import type { CheckpointStore, RateLimit } from "../store.js";
import type { StoreDeps } from "./deps.js";
import type { Tables } from "./tables.js";

export function createRateLimiter(deps: StoreDeps): CheckpointStore["consumeRateLimits"] {
  const [{ now }, spool] = [deps, resolveSpool(deps)];
  return (limits, delivery) =>
    spool.transact(
      "rates",
      (tx) => countCall(tx, limits, now, delivery),
      "It has a rate limit, and could not be counted",
    );
}

async function countCall(
  tx: Transaction,
  limits: readonly RateLimit[],
  now: Clock,
  delivery?: string,
) {
  const tables = tx.tables<Tables>();
  const computeExpiry = (seconds: number) => now() + Math.ceil(seconds * 1000);
  for (const { key, calls, seconds } of limits.toSorted((a, b) => a.key.localeCompare(b.key))) {
    // Without the lock, two calls could both take the last place.
    await tx.lock(key);
    await tables
      .deleteFrom("rate_turns")
      .where("key", "=", key)
      .where("expires_at", "<=", now())
      .execute();
    const latest = computeExpiry(seconds);
    await tables
      .updateTable("rate_turns")
      .set({ expires_at: latest })
      .where("key", "=", key)
      .where("expires_at", ">", latest)
      .execute();
    const turns = tables.selectFrom("rate_turns").select("expires_at").where("key", "=", key);
    if (delivery && (await turns.where("delivery", "=", delivery).executeTakeFirst()))
      return undefined;
    const inTheWay = await turns
      .orderBy("expires_at", "desc")
      .limit(1)
      .offset(calls - 1)
      .executeTakeFirst();
    if (inTheWay) return inTheWay.expires_at;
  }
  const taken = limits.map(({ key, seconds }) => ({
    key,
    expires_at: computeExpiry(seconds),
    delivery: delivery ?? null,
  }));
  await tables.insertInto("rate_turns").values(taken).execute();
  return undefined;
}
