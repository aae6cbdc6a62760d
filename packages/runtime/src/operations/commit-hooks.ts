import { AsyncLocalStorage } from "node:async_hooks";
import type { Database, Transaction } from "@keelson/database";

/** Runs last in a transaction, with what the transaction will return. If it throws, nothing is committed. */
type CommitHook = (tx: Transaction, result: unknown) => Promise<void>;

export interface CommitHooks {
  /** The database to build services on. */
  readonly database: Database;
  /** Calls `hook` in each transaction that `work` makes, however deep in a service that is. */
  run<Result>(hook: CommitHook, work: () => Promise<Result>): Promise<Result>;
}

export function createCommitHooks(database: Database): CommitHooks {
  const current = new AsyncLocalStorage<CommitHook>();
  // A timer that the work set keeps its context after the work has ended.
  const active = new Set<CommitHook>();

  return {
    database: {
      ...database,
      transaction(work, options) {
        const hook = current.getStore();
        if (!hook || !active.has(hook)) return database.transaction(work, options);
        return database.transaction(async (tx) => {
          const result = await work(tx);
          await hook(tx, result);
          return result;
        }, options);
      },
    },

    async run(hook, work) {
      active.add(hook);
      try {
        return await current.run(hook, work);
      } finally {
        active.delete(hook);
        // Before Node 24, tracking a context slows every promise in the process.
        if (active.size === 0) current.disable();
      }
    },
  };
}
