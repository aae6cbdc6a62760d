import type { Database, Transaction } from "./database.js";

/** How long a step should hold the store and the event loop. */
const STEP_MS = 10;
const FIRST_SIZE = 8;

/**
 * Runs a long job as short transactions, and lets other writers and the event loop in between.
 * `step` handles up to `size` items, and returns whether any are left. `size` follows how long the
 * steps take, up to `maxSize`. If a step throws, the steps before it stay committed.
 */
export async function writeInSteps(
  database: Database,
  step: (tx: Transaction, size: number) => Promise<boolean>,
  { maxSize = 500 }: { readonly maxSize?: number } = {},
): Promise<void> {
  let size = Math.min(FIRST_SIZE, maxSize);
  for (let hasMore = true; hasMore; ) {
    await database.giveWay();
    hasMore = await database.transaction(async (tx) => {
      const began = performance.now();
      const isUnfinished = await step(tx, size);
      const fitting = Math.ceil((size * STEP_MS) / (performance.now() - began));
      // Much of a small step's time is fixed, so a slow machine would gain nothing below the first size.
      size = Math.min(Math.max(fitting, FIRST_SIZE), size * 2, maxSize);
      return isUnfinished;
    });
  }
}
