import { resolve } from "node:path";
import { sql } from "kysely";
import { createReader, type Database } from "../database.js";
import { SQLITE } from "../dialect.js";
import { buildClosedFault } from "../faults.js";
import { yieldToEventLoop } from "../yield-to-event-loop.js";
import { type Connection, connect } from "./connection.js";
import { createFile } from "./create-file.js";
import { markAsUsed, requireWholeFile } from "./require-whole-file.js";
import { scrubFile } from "./scrub-file.js";
import { shrinkLog } from "./shrink-log.js";
import { buildDamagedFault, diagnoseDisk } from "./sqlite-fault.js";
import { createWriteLock } from "./write-lock.js";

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
  let scrubbing = Promise.resolve();
  const open = async (role: "reader" | "writer") => {
    if (closed) throw buildClosedFault();
    const connection = await connect(path, role, waitMs);
    connections.add(connection);
    return connection;
  };
  async function withConnection<Result>(
    role: "reader" | "writer",
    work: (kysely: Connection["kysely"]) => Promise<Result>,
  ) {
    const own = await open(role);
    try {
      return await work(own.kysely);
    } finally {
      connections.delete(own);
      own.close();
    }
  }
  const { kysely: writer } = await open("writer");
  const { kysely: reader } = await open("reader");
  markAsUsed(path);
  const lock = createWriteLock(path);
  const shrink = () => shrinkLog(path, writer, lock);
  const shrinking = setInterval(shrink, SHRINK_EVERY_MS).unref();

  let synchronous = "full";
  /** SQLite takes this only between transactions. */
  async function setSynchronous(level: "full" | "normal") {
    if (level !== synchronous) await sql.raw(`pragma synchronous = ${level}`).execute(writer);
    synchronous = level;
  }

  return {
    ...createReader(reader, SQLITE),

    // A write transaction already excludes every other, so there is nothing left to lock.
    transaction: (work, own) =>
      lock.hold(own?.waitMs ?? waitMs, async (begun) => {
        await setSynchronous(own?.isRebuildable ? "normal" : "full");
        return writer.transaction().execute((tx) => {
          begun();
          return work({ ...createReader(tx, SQLITE), lock: async () => {} });
        });
      }),

    giveWay: () => yieldToEventLoop().then(lock.giveWay),

    // The log could only grow while this read. Otherwise the next writer would have to merge it.
    snapshot: (work) =>
      withConnection("reader", (own) =>
        own.transaction().execute((tx) => work(createReader(tx, SQLITE))),
      ).finally(shrink),

    scrub() {
      // One at a time, since each keeps a read open that the other would have to wait for.
      const done = scrubbing.then(() =>
        withConnection("writer", (own) => scrubFile({ path, lock, waitMs, writer: own })),
      );
      scrubbing = done.catch(() => {});
      return done;
    },

    async checkFile() {
      const check = sql<{ quick_check: string }>`pragma quick_check(1)`;
      // FTS5 checks against the segments that a connection saw last, and calls one that has been merged since damaged.
      const { rows } = await withConnection("reader", (own) => check.execute(own));
      const found = rows[0]?.quick_check ?? "";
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
