import { AsyncLocalStorage } from "node:async_hooks";
import type { Database, Transaction } from "@keelson/database";

/** Runs last in a transaction, with what the transaction will return. If it throws, nothing is committed. */
type CommitHook = (tx: Transaction, result: unknown) => Promise<void>;

export interface CommitHooks {
  /** The database to build services on. */
  readonly database: Database;
  /** Calls `hook` in each transaction that `work` makes, however deep in a service that is. */
  run<Result>(hook: CommitHook, work: () => Promise<Result>): Promise<Result>;
  /** Has each transaction that `work` makes give up after this wait for other writers. */
  limitWait<Result>(waitMs: number | undefined, work: () => Promise<Result>): Promise<Result>;
}

/** What holds for each transaction of one piece of work. */
interface Context {
  readonly hook?: CommitHook;
  readonly waitMs?: number;
}

export function createCommitHooks(database: Database): CommitHooks {
  const current = new AsyncLocalStorage<Context>();
  // A timer that the work set keeps its context after the work has ended.
  const active = new Set<Context>();

  async function runIn<Result>(context: Context, work: () => Promise<Result>) {
    active.add(context);
    try {
      return await current.run(context, work);
    } finally {
      active.delete(context);
      // Before Node 24, tracking a context slows every promise in the process.
      if (active.size === 0) current.disable();
    }
  }

  return {
    database: {
      ...database,
      transaction(work, options) {
        const context = current.getStore();
        if (!context || !active.has(context)) return database.transaction(work, options);
        return database.transaction(
          async (tx) => {
            const result = await work(tx);
            await context.hook?.(tx, result);
            return result;
          },
          { waitMs: context.waitMs, ...options },
        );
      },
    },
    run: (hook, work) => runIn({ hook }, work),
    limitWait: (waitMs, work) => runIn({ waitMs }, work),
  };
}
