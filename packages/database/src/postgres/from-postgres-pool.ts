import { pause } from "@keelson/core-contracts";
import { Kysely, PostgresDialect, type PostgresPoolClient, sql } from "kysely";
import { createReader, type Database, type Transaction } from "../database.js";
import { POSTGRES } from "../dialect.js";
import { buildClosedFault, databaseFault } from "../faults.js";
import { createSemaphore } from "../semaphore.js";
import { yieldToEventLoop } from "../yield-to-event-loop.js";
import { toPostgresFault } from "./postgres-fault.js";

/** How long to wait for a server to restart. Once the server has been down for longer, calls fail at once. */
const RESTART_MS = 15_000;

/** Time to make a connection, which a transaction gets however short its wait for other writers is. */
const CONNECT_MS = 500;

/** Of a pool's ten connections. Writers that wait for a lock for as long as it takes must leave some to readers. */
const MAX_PATIENT_WRITERS = 7;

/** The part of a `pg` pool that Keelson uses. The pool must return `bigint` columns as numbers. */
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
  const throwFault = (error: unknown, statement?: string): never => {
    throw closed ? buildClosedFault() : toPostgresFault(error, statement);
  };

  // A server that has never answered is not waited for: the URL is likelier to be wrong.
  let awaySince: number | undefined = Number.NEGATIVE_INFINITY;

  async function connectWhenUp() {
    while (!closed) {
      const asked = performance.now();
      try {
        const client = await pool.connect();
        awaySince = undefined;
        return client;
      } catch (error) {
        awaySince ??= asked;
        if (performance.now() - awaySince > RESTART_MS) throwFault(error);
        await pause(100);
      }
    }
    return throwFault(undefined);
  }

  const inUse = new Set<Awaited<ReturnType<PostgresPool["connect"]>>>();

  async function connect(): Promise<PostgresPoolClient> {
    const client = await connectWhenUp();
    if (closed) throwFault(client.release(true));
    inUse.add(client);

    const query = async (text: string, values: unknown[]) =>
      closed
        ? throwFault(undefined)
        : client.query(text, values).catch((error) => throwFault(error, text));
    const release = (discard?: boolean) => inUse.delete(client) && client.release(discard);
    return { query, release } as PostgresPoolClient;
  }

  const dialect = new PostgresDialect({ pool: { connect, end: () => pool.end() } });
  const kysely = new Kysely<unknown>({ dialect });

  const transact = <Result>(work: (tx: Transaction) => Promise<Result>) =>
    kysely.transaction().execute((tx) =>
      work({
        ...createReader(tx, POSTGRES),
        async lock(name) {
          const key = sql`hashtextextended(current_schema() || ${name}, 0)`;
          await sql`select pg_advisory_xact_lock(${key})`.execute(tx);
        },
      }),
    );

  const patientWriters = createSemaphore(MAX_PATIENT_WRITERS);
  async function transactInTurn<Result>(work: (tx: Transaction) => Promise<Result>) {
    await patientWriters.acquire();
    return transact(work).finally(patientWriters.release);
  }

  const transactWithin = <Result>(waitMs: number, work: (tx: Transaction) => Promise<Result>) =>
    new Promise<Result>((resolve, reject) => {
      let late: Error | undefined;
      const timer = setTimeout(() => {
        late = databaseFault("database_busy", "Postgres has no connection free. Try again.");
        reject(late);
      }, waitMs + CONNECT_MS);
      transact(async (tx) => {
        clearTimeout(timer);
        if (late) throw late;
        // To Postgres, a timeout of 0 is none.
        const timeout = `${Math.max(1, Math.ceil(waitMs))}`;
        await sql`select set_config('lock_timeout', ${timeout}, true)`.execute(tx.tables());
        return work(tx);
      })
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });

  const database: Database = {
    ...createReader(kysely, POSTGRES),

    transaction(work, { waitMs, isRebuildable } = {}) {
      async function write(tx: Transaction) {
        if (isRebuildable) await sql`set local synchronous_commit = off`.execute(tx.tables());
        return work(tx);
      }
      return waitMs === undefined ? transactInTurn(write) : transactWithin(waitMs, write);
    },

    // The server grants a lock to whoever has waited longest.
    giveWay: yieldToEventLoop,

    snapshot: (work) =>
      kysely
        .transaction()
        .setIsolationLevel("repeatable read")
        .setAccessMode("read only")
        .execute((tx) => work(createReader(tx, POSTGRES))),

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
