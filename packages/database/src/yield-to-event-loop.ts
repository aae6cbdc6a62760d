import { setImmediate } from "node:timers/promises";

/** A turn of the event loop that is quicker than this had nothing else to do. */
const IDLE_TURN_MS = 0.2;
const LONGEST_MS = 20;

/** Lets the event loop turn until it is idle, since one request takes several turns. */
export async function yieldToEventLoop(): Promise<void> {
  const deadline = performance.now() + LONGEST_MS;
  for (let idleTurns = 0; idleTurns < 2 && performance.now() < deadline; ) {
    const began = performance.now();
    await setImmediate();
    idleTurns = performance.now() - began < IDLE_TURN_MS ? idleTurns + 1 : 0;
  }
}

/** How long paced work keeps the event loop to itself. */
const SLICE_MS = 5;

/**
 * Returns a function for long work to call often. It calls `giveWay` once a slice of time has passed
 * since it last did. The default keeps no other writer in mind, so it also suits work in a transaction.
 */
export function createPacer(giveWay = yieldToEventLoop, sliceMs = SLICE_MS): () => Promise<void> {
  let sliceEnd = performance.now() + sliceMs;
  return async () => {
    if (performance.now() < sliceEnd) return;
    await giveWay();
    sliceEnd = performance.now() + sliceMs;
  };
}
