import type { Caller, Fault } from "@keelson/core-contracts";
import { readOrElse } from "@keelson/event-store";
import type { EntityGraphDeps } from "../deps.js";
import { readRevision } from "../storage/revision.js";
import type { CallerResolver } from "./caller-resolver.js";

const POLL_MS = 250;

export interface AccessWatcher {
  /** Calls `onLost` once if the caller loses any access. Returns a function that stops watching. */
  watch(caller: Caller, onLost: (fault: Fault) => void): () => void;
  /** Runs `work`. If the caller loses any access meanwhile, it calls `abort`, and throws instead of returning the result. */
  runWhileAllowed<Result>(
    caller: Caller,
    abort: () => void,
    work: () => Promise<Result>,
  ): Promise<Result>;
  /** Drops every watcher, and stops polling. */
  stopWatching(): void;
}

/**
 * Notifies work in progress when its caller loses access, whichever process made the change. One
 * poll serves all watchers.
 */
export function createAccessWatcher(
  { database }: EntityGraphDeps,
  { findAccessLoss }: CallerResolver,
): AccessWatcher {
  const watchers = new Set<{ caller: Caller; onLost: (fault: Fault) => void }>();
  let timer: NodeJS.Timeout | undefined;

  async function poll() {
    // A failed poll is ignored: while the database is down, nobody can be demoted either.
    try {
      const revision = await readRevision(database);
      for (const watcher of [...watchers]) {
        const fault = await findAccessLoss(watcher.caller, revision);
        if (fault && watchers.delete(watcher)) watcher.onLost(fault);
      }
    } catch {}
    timer = undefined;
    schedule();
  }

  function schedule() {
    if (watchers.size > 0) timer ??= setTimeout(poll, POLL_MS).unref();
  }

  function watch(caller: Caller, onLost: (fault: Fault) => void): () => void {
    const watcher = { caller, onLost };
    if (caller.binding) watchers.add(watcher);
    schedule();
    return () => void watchers.delete(watcher);
  }

  return {
    watch,

    async runWhileAllowed(caller, abort, work) {
      let lost: Fault | undefined;
      const stop = watch(caller, (fault) => {
        lost = fault;
        abort();
      });
      const result = await work()
        .catch((error) => Promise.reject(lost ?? error))
        .finally(stop);
      // As in a poll, a database that is down has demoted nobody, and the work may have been paid for.
      lost ??= await readOrElse(findAccessLoss(caller), undefined);
      if (lost) throw lost;
      return result;
    },

    stopWatching() {
      watchers.clear();
      clearTimeout(timer);
    },
  };
}
