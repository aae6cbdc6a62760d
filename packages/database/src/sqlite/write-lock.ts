import { existsSync, rmSync, writeFileSync } from "node:fs";
import { getErrorCode, pause } from "@keelson/core-contracts";
import { createSemaphore } from "../semaphore.js";
import { buildBusyFault } from "./sqlite-fault.js";

/** The longest that a long job stands back between two of its steps, so that it ends however busy the store is. */
const GIVE_WAY_MS = 100;
/** A writer that will not wait this long has a client that waits for it. */
const HURRIED_MS = 1000;
/** For this long after such a writer has come, another is expected. */
const SHARED_MS = 1000;

/** SQLite's one write lock, which it hands to whoever asks first once it is free, and not to who has waited longest. */
export interface WriteLock {
  /**
   * Calls `write` once this process's earlier writers are done, and again for as long as it finds
   * another process writing before it has called `begun`. Gives up when `waitMs` have passed.
   */
  hold<Result>(waitMs: number, write: (begun: () => void) => Promise<Result>): Promise<Result>;
  /**
   * Resolves once the writers that wait in other processes have had the lock. While clients come and go,
   * it first leaves the lock free for as long as the last long job's step had it, so that most find it free.
   */
  giveWay(): Promise<void>;
}

export function createWriteLock(path: string): WriteLock {
  /** This file exists while a process waits. It is only a courtesy, so failing to make or remove it is no error. */
  const flag = `${path}-waiting`;
  const setFlag = (isWaiting: boolean) => {
    try {
      if (isWaiting) writeFileSync(flag, "", { mode: 0o600 });
      else rmSync(flag, { force: true });
    } catch {}
  };

  const turns = createSemaphore(1);
  let sharedUntil = 0;
  let owedMs = 0;

  return {
    async hold(waitMs, write) {
      const deadline = performance.now() + waitMs;
      if (waitMs < HURRIED_MS) sharedUntil = deadline + SHARED_MS;
      if (!(await turns.acquire(waitMs))) throw buildBusyFault(path);

      let [hasBegun, isFlagged] = [false, false];
      const stopWaiting = () => {
        if (isFlagged) setFlag(false);
        [hasBegun, isFlagged] = [true, false];
      };
      try {
        for (let attempt = 0; ; attempt += 1) {
          try {
            const began = performance.now();
            const result = await write(stopWaiting);
            if (waitMs >= HURRIED_MS) owedMs = performance.now() - began;
            return result;
          } catch (error) {
            const isBusy = !hasBegun && getErrorCode(error) === "database_busy";
            if (!isBusy || performance.now() >= deadline) throw error;
          }
          isFlagged = true;
          setFlag(true);
          await pause(1 + Math.random() * Math.min(attempt / 10, 9));
        }
      } finally {
        stopWaiting();
        turns.release();
      }
    },

    async giveWay() {
      const deadline = performance.now() + GIVE_WAY_MS;
      if (existsSync(flag)) sharedUntil = deadline + SHARED_MS;
      const restMs = performance.now() < sharedUntil ? Math.min(owedMs, GIVE_WAY_MS / 2) : 0;
      owedMs = 0;
      if (restMs > 0) await pause(restMs);
      while (existsSync(flag)) {
        // A process that was killed while it waited has left its flag. One that lives sets it again.
        if (performance.now() > deadline) return setFlag(false);
        await pause(1);
      }
    },
  };
}
