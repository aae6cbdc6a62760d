import type { Database, Transaction } from "@keelson/database";
import type { EventDraft } from "@keelson/event-store";

/** By then the request is with its provider. */
const DELAY_MS = 20;

/**
 * Keeps the journal out of a request's way. What is given to `soon` is written while the model
 * thinks, or with the next `commit` if that comes first or the write has failed.
 */
export function createWriter(
  database: Database,
  first: EventDraft[],
  append: (tx: Transaction, drafts: EventDraft[]) => Promise<void>,
) {
  let waiting = first;
  let timer: NodeJS.Timeout | undefined;
  let underWay: Promise<unknown> = Promise.resolve();

  function commit(given: readonly EventDraft[] = [], also?: (tx: Transaction) => Promise<void>) {
    clearTimeout(timer);
    const written = underWay.then(async () => {
      const [taken, all] = [waiting.length, [...waiting, ...given]];
      if (all.length === 0) return;
      await database.transaction(async (tx) => {
        await append(tx, all);
        await also?.(tx);
      });
      waiting = waiting.slice(taken);
    });
    underWay = written.catch(() => {});
    return written;
  }

  return {
    commit,
    soon(drafts: readonly EventDraft[]) {
      waiting = [...waiting, ...drafts];
      if (waiting.length > 0) timer = setTimeout(commit, DELAY_MS);
    },
  };
}
