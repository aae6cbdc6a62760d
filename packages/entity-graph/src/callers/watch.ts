import type { Caller, Fault } from "@keelson/core-contracts";
import type { EntityGraphDeps } from "../deps.js";
import { revisionOf } from "../storage/revision.js";
import type { Standing } from "./standing.js";

const POLL_MS = 250;

/** Tells whatever is under way when its caller loses access, by whichever process. One read serves them all. */
export function createWatch({ database }: EntityGraphDeps, { lossOf }: Standing) {
  const watchers = new Set<{ caller: Caller; onLost: (fault: Fault) => void }>();
  let timer: NodeJS.Timeout | undefined;

  async function poll() {
    // While the database is away nobody can be demoted either, so the next poll will do.
    try {
      const revision = await revisionOf(database);
      for (const watcher of [...watchers]) {
        const fault = await lossOf(watcher.caller, revision);
        if (fault && watchers.delete(watcher)) watcher.onLost(fault);
      }
    } catch {}
    timer = undefined;
    schedule();
  }

  function schedule() {
    if (watchers.size > 0) timer ??= setTimeout(poll, POLL_MS).unref();
  }

  /** Returns the way to stop. */
  function watch(caller: Caller, onLost: (fault: Fault) => void): () => void {
    const watcher = { caller, onLost };
    if (caller.binding) watchers.add(watcher);
    schedule();
    return () => void watchers.delete(watcher);
  }

  return {
    watch,

    /** Gives the work's result only to a caller who still has all that it began with, and aborts it otherwise. */
    async whileAllowed<Result>(caller: Caller, abort: () => void, work: () => Promise<Result>) {
      let lost: Fault | undefined;
      const stop = watch(caller, (fault) => {
        lost = fault;
        abort();
      });
      const result = await work()
        .catch((error) => Promise.reject(lost ?? error))
        .finally(stop);
      lost ??= await lossOf(caller);
      if (lost) throw lost;
      return result;
    },

    stopWatching() {
      watchers.clear();
      clearTimeout(timer);
    },
  };
}
