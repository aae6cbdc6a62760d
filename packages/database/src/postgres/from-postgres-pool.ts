import { codeOf, type Fault, messageOf } from "@keelson/core-contracts";
import { Kysely, PostgresDialect, type PostgresPoolClient, sql } from "kysely";
import { type Database, readerOf } from "../database.js";
import { POSTGRES } from "../dialect.js";
import { databaseFault } from "../faults.js";

/** What is needed of a pool. It must return `bigint` columns as numbers. */
export interface PostgresPool {
  connect(): Promise<{
    query(text: string, values: unknown[]): Promise<unknown>;
    release(discard?: boolean): void;
  }>;
  end(): Promise<void>;
}

/** Builds on a pool that you made yourself. Closing the database ends the pool. */
export async function fromPostgresPool(pool: PostgresPool): Promise<Database> {
  let closed = false;
  const translate = (error: unknown): never => {
    throw closed
      ? databaseFault("database_closed", "The database has been closed.")
      : toFault(error);
  };

  const inUse = new Set<Awaited<ReturnType<PostgresPool["connect"]>>>();

  async function connect(): Promise<PostgresPoolClient> {
    if (closed) translate(undefined);
    const client = await pool.connect().catch(translate);
    if (closed) translate(client.release(true));
    inUse.add(client);

    const query = async (text: string, values: unknown[]) =>
      closed ? translate(undefined) : client.query(text, values).catch(translate);
    const release = (discard?: boolean) => inUse.delete(client) && client.release(discard);
    return { query, release } as PostgresPoolClient;
  }

  const dialect = new PostgresDialect({ pool: { connect, end: () => pool.end() } });
  const kysely = new Kysely<unknown>({ dialect });

  const database: Database = {
    ...readerOf(kysely, POSTGRES),

    transaction: (work) =>
      kysely.transaction().execute((tx) =>
        work({
          ...readerOf(tx, POSTGRES),
          async lock(name) {
            const key = sql`hashtextextended(current_schema() || ${name}, 0)`;
            await sql`select pg_advisory_xact_lock(${key})`.execute(tx);
          },
        }),
      ),

    snapshot: (work) =>
      kysely
        .transaction()
        .setIsolationLevel("repeatable read")
        .setAccessMode("read only")
        .execute((tx) => work(readerOf(tx, POSTGRES))),

    // The server owns its files: dead rows last until it vacuums them, and in its log.
    scrub: async () => {},

    async close() {
      if (closed) return;
      closed = true;
      const ended = pool.end();
      // Discarding a connection rolls back its transaction.
      for (const client of inUse) client.release(true);
      inUse.clear();
      await ended;
    },
  };

  try {
    await sql`select 1`.execute(kysely);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

function toFault(cause: unknown): Fault {
  const code = codeOf(cause) ?? "";
  const reason = `Postgres: ${messageOf(cause) || code}.`;
  // SQLSTATE classes: 40 is a deadlock or the like; 22, 23 and 42 are faults of the statement.
  if (/^40\w{3}$/.test(code)) {
    return databaseFault("database_busy", `${reason} Try again.`, { cause });
  }
  if (/^(22|23|42)\w{3}$/.test(code) && code !== "42501") {
    return databaseFault("database_error", reason, { cause });
  }
  const advice = "Check the database URL, the role's rights, and that the server is running.";
  return databaseFault("database_unavailable", `${reason} ${advice}`, { cause });
}
