import {
  type Clock,
  createIds,
  Fault,
  getErrorCode,
  getErrorMessage,
  type IdGenerator,
} from "@keelson/core-contracts";
import {
  type Database,
  previewRowChanges,
  type RowChange,
  type Transaction,
} from "@keelson/database";
import type { JournalEvent } from "../event.js";
import { journalFault } from "../faults.js";
import type { Journal } from "../journal.js";
import {
  applyBatch,
  type Batch,
  identifyDrafts,
  RootErased,
  toErasedBatch,
  toKeptBatch,
} from "./batch.js";
import { omitErased } from "./omit-erased.js";
import { overlayJournal } from "./overlay-journal.js";
import { openSpoolFolder, readKeptTime, type SpoolEntry } from "./spool-folder.js";

/** What `createSpool` takes. */
export interface SpoolDeps {
  readonly database: Database;
  readonly journal: Journal;
  /** Where batches are kept. It is made when the first one is. Without it, every write waits for the store. */
  readonly folder?: string;
  /** Does a batch's `task`, with transactions that wait no longer than `waitMs`. Without it, those are left to another process. */
  readonly performTask?: (task: unknown, waitMs: number | undefined) => Promise<void>;
  readonly now?: Clock;
  readonly ids?: IdGenerator;
}

/** How `Spool.write` writes and keeps a batch. */
export interface SpoolWriteOptions {
  /** Writes the batch in its own way, when the store is free. */
  readonly direct?: (batch: Batch, waitMs: number | undefined) => Promise<unknown>;
  /** If the disk refuses the batch too, this process keeps it in memory, where it would otherwise throw. */
  readonly staysInMemory?: boolean;
}

/**
 * Writes without waiting for other writers. A batch that the store does not take at once is kept on
 * disk, where reads through the spool see it, until any process writes it: once, and in order.
 */
export interface Spool {
  /** The journal, with the kept events in `find`, `stored` and `query`. */
  readonly journal: Journal;
  /** Whether the store can have no other spool, as with the one beside a SQLite file. */
  readonly isOnly: boolean;
  /** Writes the batch, or else keeps it. False if its guard fails. */
  write(batch: Batch, options?: SpoolWriteOptions): Promise<boolean>;
  /** Runs `work` after the subject's kept batches, if the store is free. If not, returns what `otherwise` does. */
  attempt<Result>(
    subject: string,
    work: (tx: Transaction) => Promise<Result>,
    otherwise: () => Result | Promise<Result>,
  ): Promise<Result>;
  /**
   * For a write that cannot be put off: runs `work` after the subject's kept batches. With `failure`,
   * it waits for only two seconds, and then throws an error that starts with those words.
   */
  transact<Result>(
    subject: string,
    work: (tx: Transaction) => Promise<Result>,
    failure?: string,
  ): Promise<Result>;
  /** A stream's kept events, in order. Ask before reading the store, and leave out those that it has. */
  listEvents(stream: string): JournalEvent[];
  /** The rows that `select` finds, as the kept batches will leave them, with all that those add to the table. */
  readRows<Row extends object>(
    table: string,
    key: readonly (keyof Row & string)[],
    select: () => Promise<Row[]>,
  ): Promise<Row[]>;
  /** Writes kept batches for as long as the store is free, up to half a second. It never throws. */
  flush(): Promise<void>;
  /** Writes every kept batch, however long that takes, or throws. */
  empty(): Promise<void>;
  /** How many batches wait, since when, what last stopped them, and why any are only in memory. */
  inspect(): { waiting: number; since?: number; problem?: string; diskFault?: Error };
  /** Throws while any batch is only in memory, for a caller that should take on no more work until there is room. */
  requireRoom(): Promise<void>;
  /** Stops the retries. What is still kept is left to the next process. */
  stop(): void;
}

/** Longer than other writers' ordinary transactions. Other machines cannot see a spool, so Postgres gets more. */
const WAIT_MS = { sqlite: 40, postgres: 250 };
const REQUIRED_WAIT_MS = 2000;
const RETRY_MS = 200;
const FLUSH_MS = 500;
/** For this long after a write has given up on SQLite's one lock, the next does not wait for it. */
const STALLED_MS = 1000;
const DRAFT_LIFE_MS = 60_000;

/** Whether the store may take the same write later. */
const isPassingFault = (error: unknown) =>
  ["database_busy", "database_unavailable", "commit_unknown"].includes(getErrorCode(error) ?? "");

/** For a read whose failure must not lose a write or an answer: gives `fallback` while the store is out of reach. */
export const readOrElse = <Found>(reading: Promise<Found>, fallback: Found): Promise<Found> =>
  reading.catch((error) => (isPassingFault(error) ? fallback : Promise.reject(error)));

/** The spool that came with these stores, or else one that keeps nothing, and waits for the store. */
export const resolveSpool = (stores: SpoolDeps & { readonly spool?: Spool }): Spool =>
  stores.spool ?? createSpool({ ...stores, folder: undefined });

/** Creates a spool. Call `flush` when a process starts and before it ends, and then `stop`. */
export function createSpool(deps: SpoolDeps): Spool {
  const { database, journal, performTask, now = Date.now, ids = createIds(now) } = deps;
  const folder = deps.folder === undefined ? undefined : openSpoolFolder(deps.folder);
  const list = () => folder?.list() ?? [];
  const hasOneLock = database.dialect.name === "sqlite";
  const fullWait = folder && WAIT_MS[database.dialect.name];
  let stalledAt = -Infinity;
  let problem: string | undefined;
  /** The latest pass over the kept batches, and whether it has yet to begin. */
  let pass = { done: Promise.resolve(), isWaiting: false };
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  const chooseWait = () => (performance.now() - stalledAt < STALLED_MS ? 0 : fullWait);

  async function writeNow(
    batch: Batch,
    waitMs: number | undefined,
    isLate = false,
  ): Promise<boolean> {
    if (batch.task !== undefined) {
      if (!performTask) throw new Error("Only the whole runtime can write it.");
      return performTask(batch.task, waitMs).then(() => true);
    }
    try {
      return await database.transaction((tx) => applyBatch(journal, tx, batch, isLate), { waitMs });
    } catch (error) {
      // Only an erasure keeps a cause from being written before its effect.
      if (!(error instanceof RootErased) && getErrorCode(error) !== "cause_not_found") throw error;
      return !batch.ifErased?.length || writeNow(toErasedBatch(batch), waitMs);
    }
  }

  /** Two processes may write one entry at once. The second finds its events stored, and adds nothing. */
  async function writeEntry(entry: SpoolEntry, waitMs: number | undefined) {
    const batch = await omitErased(journal, database, entry, list);
    await writeNow(batch, waitMs, true).catch((error) => {
      // Whoever asked for a task may have lost the right to it, or its input may have gone.
      const isRefused = error instanceof Fault && !["unavailable", "internal"].includes(error.kind);
      if (batch.task === undefined || !isRefused) throw error;
    });
    folder?.remove(entry);
  }

  /** Runs `work` once the subject's entries are written. If they cannot be, it counts as a busy store. */
  async function runInOrder<Result>(
    subject: string,
    waitMs: number | undefined,
    work: () => Promise<Result>,
    otherwise: (error: unknown) => Result | Promise<Result>,
  ) {
    let isInOrder = false;
    try {
      for (const entry of list())
        if (entry.batch.subject === subject) await writeEntry(entry, waitMs);
      isInOrder = true;
      const result = await work();
      stalledAt = -Infinity;
      return result;
    } catch (error) {
      if (!folder || (isInOrder && !isPassingFault(error))) throw error;
      noteFailure(error, waitMs);
      return otherwise(error);
    }
  }

  function noteFailure(error: unknown, waitMs: number | undefined) {
    problem = getErrorMessage(error);
    if (hasOneLock && waitMs && isPassingFault(error)) stalledAt = performance.now();
  }

  async function writeAll(forMs: number, waitMs: number | undefined) {
    const [blocked, deadline] = [new Set<string>(), performance.now() + forMs];
    folder?.removeDrafts(DRAFT_LIFE_MS);
    for (const entry of list()) {
      if (isStopped || performance.now() > deadline) return;
      if (blocked.has(entry.batch.subject)) continue;
      try {
        await writeEntry(entry, waitMs);
        stalledAt = -Infinity;
        await database.giveWay();
      } catch (error) {
        noteFailure(error, waitMs);
        if (hasOneLock && isPassingFault(error)) return;
        blocked.add(entry.batch.subject);
      }
    }
  }

  /** Passes take turns, or each would write the same batches. Those who ask during one share the next. */
  function joinPass(getWait: () => number | undefined): Promise<void> {
    if (pass.isWaiting) return pass.done;
    const done = pass.done.then(() => {
      pass.isWaiting = false;
      return writeAll(FLUSH_MS, getWait()).catch((error) => noteFailure(error, undefined));
    });
    pass = { done, isWaiting: true };
    return done;
  }

  function retrySoon() {
    if (isStopped) return;
    timer ??= setTimeout(async () => {
      await joinPass(() => fullWait);
      timer = undefined;
      if (inspect().waiting > 0) retrySoon();
    }, RETRY_MS).unref();
  }

  const flush = () => joinPass(chooseWait);

  function inspect(): ReturnType<Spool["inspect"]> {
    try {
      const [entries, diskFault] = [list(), folder?.getDiskFault()];
      if (!entries[0]) return { waiting: 0 };
      const since = readKeptTime(entries[0]);
      return { waiting: entries.length, since, problem, diskFault };
    } catch (error) {
      return { waiting: 0, problem: getErrorMessage(error) };
    }
  }

  function listKept() {
    // Each read comes here, and `flatMap` is slow.
    const kept: JournalEvent[] = [];
    for (const { events } of list()) for (const event of events) kept.push(event);
    return kept;
  }

  return {
    journal: folder ? overlayJournal(journal, listKept) : journal,
    isOnly: hasOneLock && folder !== undefined,
    inspect,
    listEvents: (stream) => listKept().filter((event) => event.stream === stream),

    flush,

    async requireRoom() {
      if (folder?.getDiskFault()) await flush();
      const cause = folder?.getDiskFault();
      if (cause)
        throw journalFault("write_required", `Nothing can be recorded: ${cause.message}`, {
          cause,
        });
    },

    write(given, { direct = writeNow, staysInMemory } = {}) {
      const batch = folder ? { ...given, events: identifyDrafts(given.events ?? [], ids) } : given;
      const waitMs = chooseWait();
      const write = async () => (await direct(batch, waitMs)) !== false;
      return runInOrder(batch.subject, waitMs, write, async (cause) => {
        const guard = JSON.stringify(toCondition(batch));
        if (guard && list().some((one) => JSON.stringify(toCondition(one.batch)) === guard))
          return false;
        await folder?.add(toKeptBatch(batch, now(), ids), staysInMemory).catch((error) => {
          const message = `${getErrorMessage(cause)} The write could not be kept for later either: ${getErrorMessage(error)}`;
          throw journalFault("write_required", message, { cause });
        });
        retrySoon();
        return true;
      });
    },

    attempt(subject, work, otherwise) {
      const waitMs = chooseWait();
      return runInOrder(subject, waitMs, () => database.transaction(work, { waitMs }), otherwise);
    },

    transact(subject, work, failure) {
      const waitMs = folder && failure ? REQUIRED_WAIT_MS : undefined;
      const transact = () => database.transaction(work, { waitMs });
      return runInOrder(subject, waitMs, transact, (cause) => {
        if (!failure) throw cause;
        throw journalFault("write_required", `${failure}: ${getErrorMessage(cause)}`, { cause });
      });
    },

    async readRows(table, key, select) {
      const changes: RowChange[] = [];
      for (const { batch } of list())
        for (const change of [batch.guard, ...(batch.changes ?? [])])
          if (change?.table === table) changes.push(change);
      const rows = await select();
      return changes.length > 0 ? previewRowChanges(rows, changes, key) : rows;
    },

    async empty() {
      folder?.removeDrafts(1000);
      for (const entry of list()) await writeEntry(entry, undefined);
    },

    stop() {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}

/** What a guard expects to update. Of two batches that expect the same, only the first can be right. */
const toCondition = ({ guard }: Pick<Batch, "guard">) =>
  guard && "update" in guard ? [guard.table, guard.update] : undefined;
