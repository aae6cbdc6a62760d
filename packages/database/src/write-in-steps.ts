import type { Database, Transaction } from "./database.js";

/** How large the steps of a long job may be. */
export interface StepOptions {
  /** How long a step should hold the store and the event loop. */
  readonly stepMs?: number;
  /** The first step's size. Much of a small step's time is fixed, so a slow machine would gain nothing below it. */
  readonly minSize?: number;
  readonly maxSize?: number;
}

/** The short transactions of one long job. */
export interface StepWriter {
  /** How many items the next step should handle, going by how long the last one took. */
  readonly size: number;
  /** Runs a step of `count` items, once the event loop and the writers that wait have had their turn. */
  write<Result>(count: number, step: (tx: Transaction) => Promise<Result>): Promise<Result>;
}

/** A step's length and least size while others have work to do, in place of the job's own. */
const SHARED = { stepMs: 4, minSize: 8 };

/** For a job that prepares each step before it takes the lock. Any other uses `writeInSteps`. */
export function createStepWriter(
  database: Database,
  { stepMs = 10, minSize = 8, maxSize = 500 }: StepOptions = {},
): StepWriter {
  let size = Math.min(minSize, maxSize);
  let lastStepMs = Infinity;
  return {
    get size() {
      return size;
    },
    async write(count, step) {
      const asked = performance.now();
      await database.giveWay();
      const isShared = performance.now() - asked >= Math.min(lastStepMs, stepMs);
      const aim = isShared ? SHARED : { stepMs, minSize };
      return database.transaction(async (tx) => {
        const began = performance.now();
        const result = await step(tx);
        lastStepMs = performance.now() - began;
        const fitting = Math.ceil((count * aim.stepMs) / lastStepMs);
        size = Math.min(Math.max(fitting, Math.min(aim.minSize, minSize)), size * 2, maxSize);
        return result;
      });
    },
  };
}

/**
 * Runs a long job as short transactions, and lets other writers and the event loop in between.
 * `step` handles up to `size` items, and returns whether any are left. `size` follows how long the
 * steps take, up to `maxSize`. If a step throws, the steps before it stay committed.
 */
export async function writeInSteps(
  database: Database,
  step: (tx: Transaction, size: number) => Promise<boolean>,
  options?: StepOptions,
): Promise<void> {
  const steps = createStepWriter(database, options);
  while (await steps.write(steps.size, (tx) => step(tx, steps.size)));
}
