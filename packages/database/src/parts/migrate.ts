import { sha256 } from "@keelson/core-contracts";
import { sql } from "kysely";
import type { Database, Reader } from "../database.js";
import { databaseFault } from "../faults.js";
import type { StorePart } from "./store-part.js";

type Migratable = Pick<StorePart, "name" | "migrations" | "prepare">;

interface Tables {
  keelson_migrations: { part: string; step: number; name: string; checksum: string };
}

export interface MigrateOptions {
  /**
   * Says that these parts are the whole store, so a migration of any other part means that a newer
   * release wrote it.
   */
  readonly complete?: boolean;
}

/**
 * Brings each part's tables up to date, all or nothing, and returns whether any was behind. Any number
 * of processes may call this at once.
 */
export async function migrate(
  database: Database,
  parts: readonly Migratable[],
  options: MigrateOptions = {},
): Promise<boolean> {
  // Looking first lets an up-to-date store open while another process is in a long write.
  const isBehind = (await listPending(database, parts, options)).length > 0;
  if (isBehind) {
    await database.transaction(async (tx) => {
      await tx.lock("migrate");
      const pending = await listPending(tx, parts, options);
      const tables = tx.tables<Tables>();
      await sql`create table if not exists keelson_migrations (
        part text not null, step integer not null, name text not null, checksum text not null,
        primary key (part, step))`.execute(tables);

      for (const { statements, ...record } of pending) {
        for (const statement of statements) await sql.raw(statement).execute(tables);
        await tables.insertInto("keelson_migrations").values(record).execute();
      }
    });
  }
  for (const part of parts) await part.prepare?.(database);
  return isBehind;
}

/**
 * Migrates, and closes the database if that fails. Use it in a function that opens a database,
 * since its caller gets nothing to close when it throws.
 */
export const migrateOrClose = (database: Database, parts: readonly Migratable[]) =>
  migrate(database, parts).catch((error) => database.close().then(() => Promise.reject(error)));

/** Counts the migrations that a store has had, so that a process which keeps it open can notice another build's. */
export async function countMigrations(reader: Reader): Promise<number> {
  const { count } = await reader
    .tables<Tables>()
    .selectFrom("keelson_migrations")
    .select((eb) => eb.fn.countAll().as("count"))
    .executeTakeFirstOrThrow();
  return Number(count);
}

async function listPending(
  reader: Reader,
  parts: readonly Migratable[],
  { complete }: MigrateOptions,
) {
  const known = parts.flatMap((part) =>
    part.migrations.map((migration, step) => {
      const statements = migration.statements(reader.dialect);
      const checksum = sha256(statements.join(";").replace(/\s+/g, " "));
      return { part: part.name, step, name: migration.name, checksum, statements };
    }),
  );

  const done = new Set<unknown>();
  for (const { part, step, name, checksum } of await listApplied(reader)) {
    if (!complete && !parts.some((candidate) => candidate.name === part)) continue;
    const migration = known.find((candidate) => candidate.part === part && candidate.step === step);
    if (!migration) {
      const message = `A newer Keelson wrote this database (${part}: ${name}). Upgrade Keelson.`;
      throw databaseFault("database_too_new", message);
    }
    if (migration.checksum !== checksum) {
      const advice = "Use the build that made this database, and put changes in a new migration.";
      const message = `The migration ${part}: ${name} has changed since it was applied. ${advice}`;
      throw databaseFault("migration_changed", message);
    }
    done.add(migration);
  }
  return known.filter((migration) => !done.has(migration));
}

async function listApplied(reader: Reader) {
  const tables = reader.tables<Tables>();
  const { rows } = await reader.dialect.findTable("keelson_migrations").execute(tables);
  if (rows.length === 0) return [];
  const applied = await tables.selectFrom("keelson_migrations").selectAll().execute();
  // The table is created in the transaction that writes its first rows.
  if (applied.length > 0) return applied;
  const message = "The database has Keelson's tables, but they have been emptied.";
  throw databaseFault("database_damaged", `${message} Restore a backup into an empty database.`);
}
