import { type Kysely, sql } from "kysely";
import { databaseFault } from "../faults.js";
import { retryWhileBusy } from "./connection.js";
import { type Clearing, startClearing } from "./start-clearing.js";
import type { WriteLock } from "./write-lock.js";

/** Long enough for another process to finish an ordinary read. */
const READER_WAIT_MS = 1000;

export interface ScrubbedFile {
  readonly path: string;
  readonly lock: WriteLock;
  readonly waitMs: number;
  /** A connection that nothing else uses, since every other one must be made to drop its cache. */
  readonly writer: Kysely<unknown>;
}

/**
 * Leaves no byte of a deleted row in the file or its log.
 *
 * `secure_delete` zeroes what a deletion frees. But when SQLite moves rows between pages, their old
 * bytes can stay in a page's unused middle. No SQL but `vacuum` reaches those, and that stops every
 * writer for as long as it copies the file. So it is used only where they cannot be zeroed in place.
 */
export async function scrubFile(file: ScrubbedFile): Promise<void> {
  const { path, lock, waitMs, writer } = file;
  const clearing = await startClearing(path);
  const isCleared = clearing && (await clearInPlace(file, clearing).finally(clearing.stop));
  if (!isCleared) {
    await sql`pragma temp_store = file`.execute(writer);
    await lock.hold(waitMs, () => sql`vacuum`.execute(writer));
  }
  await truncateLog(file);
}

/**
 * Has another process zero the pages while writers carry on in the log. They wait only while it goes
 * over the pages that they have written meanwhile. False if the file's layout does not allow it.
 */
async function clearInPlace(file: ScrubbedFile, clearing: Clearing): Promise<boolean> {
  const { path, lock, waitMs, writer } = file;
  const freeze = (whileLocked?: (tx: Kysely<unknown>) => Promise<boolean>) =>
    retryWhileRead(file, async () => {
      // Most of the log is copied before the lock is taken.
      await clearing.attempt("catchUp");
      return lock.hold(waitMs, (begun) =>
        writer.transaction().execute(async (tx) => {
          begun();
          if (!(await clearing.attempt("freeze"))) throw buildInUseFault(path);
          return whileLocked?.(tx);
        }),
      );
    });

  await freeze();
  if (!(await clearing.attempt("clear"))) return false;
  const isCleared = await freeze(async (tx) => {
    // Any commit makes the other connections drop their cached pages, which they would write back as they were.
    const { rows } = await sql<{ user_version: number }>`pragma user_version`.execute(tx);
    await sql.raw(`pragma user_version = ${rows[0]?.user_version}`).execute(tx);
    return clearing.attempt("clear");
  });
  return isCleared === true;
}

async function truncateLog(file: ScrubbedFile): Promise<void> {
  const { path, lock, waitMs, writer } = file;
  await retryWhileRead(file, () =>
    lock.hold(waitMs, async (begun) => {
      // It counts as begun, so that this process's writers go on between attempts.
      begun();
      const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(writer);
      if (rows[0]?.busy !== 0) throw buildInUseFault(path);
    }),
  );
}

const retryWhileRead = ({ waitMs }: ScrubbedFile, attempt: () => Promise<unknown>) =>
  retryWhileBusy(Math.min(waitMs, READER_WAIT_MS), attempt);

const buildInUseFault = (path: string) =>
  databaseFault("database_busy", `${path} is in use, so it is not yet cleared.`);
