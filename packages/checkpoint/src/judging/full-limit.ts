import type { FullLimit, RateLimit } from "../store.js";

/** Says when a limit that has no room will have it. `turns` are those that it has counted, the first to expire first. */
export function describeFullLimit(
  { key, amount, max }: RateLimit,
  used: number,
  turns: readonly { amount: number; expiresAt: number }[],
): FullLimit {
  let excess = used + amount - max;
  const last = turns.find((turn) => {
    excess -= turn.amount;
    return excess <= 0;
  });
  return { key, used, fitsAt: last?.expiresAt };
}
