import { Fault, getErrorCode, pause } from "@keelson/core-contracts";
import type BetterSqlite from "better-sqlite3";
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  type KyselyPlugin,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
  sql,
} from "kysely";
import QuickLRU from "quick-lru";
import { buildClosedFault } from "../faults.js";
import { yieldToEventLoop } from "../yield-to-event-loop.js";
import { LOG_LIMIT_BYTES } from "./shrink-log.js";
import { toSqliteFault } from "./sqlite-fault.js";

const PRAGMAS = {
  reader: ["query_only = on", "cache_size = -64000"],
  // A reopened WAL database falls back to `normal`, which can lose a commit in a power cut.
  writer: [
    "journal_mode = wal",
    "synchronous = full",
    `journal_size_limit = ${LOG_LIMIT_BYTES}`,
    "foreign_keys = on",
    "secure_delete = on",
    // Otherwise an insert of several rows would create a temporary file, in case it has to be undone.
    "temp_store = memory",
    "cache_size = -64000",
  ],
};

/** The longest that a transaction keeps the event loop to itself. */
const SLICE_MS = 25;

export interface Connection {
  readonly kysely: Kysely<unknown>;
  close(): void;
}

export async function connect(
  path: string,
  role: keyof typeof PRAGMAS,
  waitMs: number,
): Promise<Connection> {
  const { default: Sqlite } = await import("better-sqlite3");
  // SQLite's own waiting blocks the event loop, and with it a lock holder in the same process.
  const timeout = role === "writer" ? 0 : 5000;
  const database = addStatementCache(
    translateErrors(path, () => new Sqlite(path, { timeout })),
    path,
  );

  const driver = new SqliteDriver({ database });
  let sliceEnd = 0;
  driver.beginTransaction = async (connection: DatabaseConnection) => {
    // A deferred transaction that reads first fails outright if another writer gets in between.
    await connection.executeQuery(
      CompiledQuery.raw(role === "writer" ? "begin immediate" : "begin"),
    );
    sliceEnd = performance.now() + SLICE_MS;
  };
  // The driver is synchronous, so a long transaction would otherwise stop all else in its process.
  const timeSlices: KyselyPlugin = {
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      if (performance.now() > sliceEnd && database.inTransaction) {
        await yieldToEventLoop();
        sliceEnd = performance.now() + SLICE_MS;
      }
      return result;
    },
  };
  const dialect = Object.assign(new SqliteDialect({ database }), { createDriver: () => driver });
  const kysely = new Kysely<unknown>({ dialect, plugins: [timeSlices] });

  try {
    for (const pragma of PRAGMAS[role]) {
      await retryWhileBusy(waitMs, () => sql.raw(`pragma ${pragma}`).execute(kysely));
    }
    return { kysely, close: database.close };
  } catch (error) {
    database.close();
    throw error;
  }
}

export async function retryWhileBusy(
  waitMs: number,
  attempt: () => Promise<unknown>,
): Promise<unknown> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (getErrorCode(error) !== "database_busy" || performance.now() > deadline) throw error;
      await pause(1 + Math.random() * 9);
    }
  }
}

function addStatementCache(database: BetterSqlite.Database, path: string): SqliteDatabase {
  const cache = new QuickLRU<string, BetterSqlite.Statement>({ maxSize: 200 });
  return {
    close: () => database.close(),
    get inTransaction() {
      return database.inTransaction;
    },
    prepare(text): SqliteStatement {
      if (!database.open) throw buildClosedFault();
      const statement = cache.get(text) ?? translateErrors(path, () => database.prepare(text));
      cache.set(text, statement);
      return {
        reader: statement.reader,
        all: (values) => translateErrors(path, () => statement.all(values)),
        run: (values) => translateErrors(path, () => statement.run(values)),
        iterate: (values) => statement.iterate(values),
      };
    },
  };
}

function translateErrors<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (cause) {
    throw cause instanceof Fault ? cause : toSqliteFault(path, cause);
  }
}
