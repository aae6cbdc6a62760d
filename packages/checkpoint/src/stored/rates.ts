import type { Clock } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { resolveSpool } from "@keelson/event-store";
import { describeFullLimit } from "../judging/full-limit.js";
import type { CheckpointStore, RateLimit } from "../store.js";
import type { StoreDeps } from "./deps.js";
import type { Tables } from "./tables.js";

export function createRateLimiter(deps: StoreDeps): CheckpointStore["consumeRateLimits"] {
  const [{ now }, spool] = [deps, resolveSpool(deps)];
  return (limits, delivery) =>
    spool.transact(
      "rates",
      (tx) => countCall(tx, limits, now, delivery),
      "It has a rate limit or a cap, and could not be counted",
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
  const uncounted: RateLimit[] = [];
  for (const limit of limits.toSorted((a, b) => a.key.localeCompare(b.key))) {
    const { key, amount, max, seconds } = limit;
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
    const turns = tables.selectFrom("rate_turns").where("key", "=", key);
    const delivered = delivery && turns.select("key").where("delivery", "=", delivery);
    if (delivered && (await delivered.executeTakeFirst())) continue;
    uncounted.push(limit);
    const total = await turns.select(({ fn }) => fn.sum("amount").as("used")).executeTakeFirst();
    const used = Number(total?.used ?? 0);
    if (used + amount <= max) continue;
    const inOrder = turns.select(["amount", "expires_at as expiresAt"]).orderBy("expires_at");
    // Each turn frees at least one unit, so later ones cannot be the one to wait for.
    const first = inOrder.where("amount", ">", 0).limit(Math.min(used + amount - max, used));
    return describeFullLimit(limit, used, await first.execute());
  }
  const taken = uncounted
    .filter(({ amount }) => amount > 0)
    .map(({ key, amount, seconds, run }) => ({
      key,
      amount,
      run: run ?? null,
      expires_at: computeExpiry(seconds),
      delivery: delivery ?? null,
    }));
  if (taken.length > 0) await tables.insertInto("rate_turns").values(taken).execute();
  return undefined;
}
