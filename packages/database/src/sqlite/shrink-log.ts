import { realpathSync, statSync } from "node:fs";
import { type Kysely, sql } from "kysely";
import type { WriteLock } from "./write-lock.js";

/** Twice the size at which SQLite merges its log into the file, so that ordinary use never has the log cut. */
export const LOG_LIMIT_BYTES = 8 * 1024 * 1024;

/**
 * Empties a write-ahead log that has outgrown its limit. SQLite does that only at a later write, which
 * may be long in coming. This waits for no writer or reader: if one is in the way, call it again later.
 */
export async function shrinkLog(path: string, writer: Kysely<unknown>, lock: WriteLock) {
  try {
    if (statSync(`${realpathSync(path)}-wal`).size <= LOG_LIMIT_BYTES) return;
    await lock.hold(0, async () => {
      // The passive pass copies the pages without keeping other processes from writing.
      for (const mode of ["passive", "truncate"])
        await sql.raw(`pragma wal_checkpoint(${mode})`).execute(writer);
    });
  } catch {
    // A large log loses nothing.
  }
}
