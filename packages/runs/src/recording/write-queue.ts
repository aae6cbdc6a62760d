import type { RowChange, Transaction } from "@keelson/database";
import { type EventDraft, readOrElse } from "@keelson/event-store";
import type { RunStores } from "../run.js";

/** Events that are drafted only when they are about to be written. */
export interface QueuedWrite {
  /** If the event with this id is stored already, nothing is drafted. */
  readonly skipIfStored?: string;
  draft(): Promise<EventDraft[]> | EventDraft[];
  readonly effects?: Effects;
}

/** What is written together with a run's events, even if those have to be kept for later. */
export interface Effects {
  readonly changes?: readonly RowChange[];
  /** Written in place of everything else, if the run has been erased. */
  readonly ifErased?: readonly EventDraft[];
}

/** More to do in the transaction that commits a run's events. It is left out if they are kept for later. */
export type InTransaction = (tx: Transaction) => Promise<void>;

/** What one commit writes. */
export interface RunWrite {
  readonly drafts: readonly EventDraft[];
  readonly changes?: readonly RowChange[];
  readonly also?: InTransaction;
}

export interface WriteQueue {
  add(write: QueuedWrite): void;
  /** Writes all that is queued in one transaction. If that fails, it stays queued. */
  commit(also?: InTransaction): Promise<void>;
  /** Commits in a moment, without anyone waiting. A failure is met again by the next `commit`. */
  commitSoon(): void;
}

/** Long enough for a request to have left for its provider, so that the write happens while the model thinks. */
const DELAY_MS = 20;

export function createWriteQueue(
  { database, journal }: RunStores,
  store: (write: RunWrite & Required<Effects>) => Promise<void>,
): WriteQueue {
  const queue: QueuedWrite[] = [];
  let underWay: Promise<unknown> = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  async function write(also?: InTransaction) {
    const writes = [...queue];
    const skippable = writes.flatMap((one) => one.skipIfStored ?? []);
    // What is drafted again is still stored only once.
    const stored = await readOrElse(journal.stored(database, skippable), new Set());
    const drafts: EventDraft[] = [];
    for (const { skipIfStored = "", draft } of writes)
      if (!stored.has(skipIfStored)) drafts.push(...(await draft()));

    const changes = writes.flatMap(({ effects }) => effects?.changes ?? []);
    const ifErased = writes.flatMap(({ effects }) => effects?.ifErased ?? []);
    if (drafts.length + changes.length > 0 || also)
      await store({ drafts, changes, ifErased, also });
    queue.splice(0, writes.length);
  }

  function commit(also?: InTransaction) {
    clearTimeout(timer);
    const written = underWay.then(() => write(also));
    underWay = written.catch(() => {});
    return written;
  }

  return {
    commit,
    add: (write) => void queue.push(write),
    commitSoon() {
      timer = setTimeout(commit, DELAY_MS);
    },
  };
}
