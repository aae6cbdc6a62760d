import { resolve } from "node:path";
import { sql } from "kysely";
import { createReader, type Database } from "../database.js";
import { SQLITE } from "../dialect.js";
import { buildClosedFault, databaseFault } from "../faults.js";
import { yieldToEventLoop } from "../yield-to-event-loop.js";
import { type Connection, connect, retryWhileBusy } from "./connection.js";
import { createFile } from "./create-file.js";
import { markAsUsed, requireWholeFile } from "./require-whole-file.js";
import { shrinkLog } from "./shrink-log.js";
import { buildDamagedFault, diagnoseDisk } from "./sqlite-fault.js";
import { createWriteLock } from "./write-lock.js";

/** Long enough for another process to finish an ordinary read. */
const READER_WAIT_MS = 1000;

const SHRINK_EVERY_MS = 2000;

export interface SqliteOptions {
  /** How long a write waits for other writers. A minute by default. */
  readonly waitMs?: number;
}

/**
 * Opens the file, creating it private to the user if it is missing. Reads have their own
 * connection, so, as on Postgres, they never wait for a transaction or see inside one.
 */
export async function openSqlite(file: string, options: SqliteOptions = {}): Promise<Database> {
  const path = resolve(file);
  await requireWholeFile(path);
  await createFile(path);

  const { waitMs = 60_000 } = options;
  const connections = new Set<Connection>();
  let closed = false;
  const open = async (role: "reader" | "writer") => {
    if (closed) throw buildClosedFault();
    const connection = await connect(path, role, waitMs);
    connections.add(connection);
    return connection;
  };
  const { kysely: writer } = await open("writer");
  const { kysely: reader } = await open("reader");
  markAsUsed(path);
  const lock = createWriteLock(path);
  const shrink = () => shrinkLog(path, writer, lock);
  const shrinking = setInterval(shrink, SHRINK_EVERY_MS).unref();

  return {
    ...createReader(reader, SQLITE),

    // A write transaction already excludes every other, so there is nothing left to lock.
    transaction: (work, own) =>
      lock.hold(own?.waitMs ?? waitMs, (begun) =>
        writer.transaction().execute((tx) => {
          begun();
          return work({ ...createReader(tx, SQLITE), lock: async () => {} });
        }),
      ),

    giveWay: () => yieldToEventLoop().then(lock.giveWay),

    async snapshot(work) {
      const own = await open("reader");
      try {
        return await own.kysely.transaction().execute((tx) => work(createReader(tx, SQLITE)));
      } finally {
        connections.delete(own);
        own.close();
        // The log could only grow while this read. Otherwise the next writer would have to merge it.
        await shrink();
      }
    },

    async scrub() {
      // Freed space is zeroed, but a page that was split can keep a copy of a row that moved out.
      await sql`pragma temp_store = file`.execute(writer);
      await lock
        .hold(waitMs, () => sql`vacuum`.execute(writer))
        .finally(() => sql`pragma temp_store = memory`.execute(writer));
      await retryWhileBusy(Math.min(waitMs, READER_WAIT_MS), async () => {
        const checkpoint = sql<{ busy: number }>`pragma wal_checkpoint(truncate)`;
        if ((await checkpoint.execute(writer)).rows[0]?.busy === 0) return;
        throw databaseFault("database_busy", `${path} is in use, so its log is not yet cleared.`);
      });
    },

    async checkFile() {
      const check = sql<{ quick_check: string }>`pragma quick_check(1)`;
      const found = (await check.execute(reader)).rows[0]?.quick_check ?? "";
      if (found !== "ok")
        throw buildDamagedFault(path, found.replace(/^\*.*\n/, "").replace(/\s+/g, " "));
    },

    async copyTo(target) {
      await lock
        .hold(waitMs, () => sql`vacuum into ${resolve(target)}`.execute(writer))
        .catch((error) => Promise.reject(diagnoseDisk(target) ?? error));
    },

    async close() {
      closed = true;
      clearInterval(shrinking);
      await shrink();
      // The writer closes last, because the last connection to close merges the log into the file.
      for (const connection of [...connections].reverse()) connection.close();
      connections.clear();
    },
  };
}
