import { getErrorMessage } from "@keelson/core-contracts";
import { databaseFault } from "../faults.js";

/** A list of texts that may be larger than memory. */
export interface Scratch {
  /** Appends a text. If an earlier one has the same `key`, that one is returned. */
  append(text: string, key?: string): string | undefined;
  /** Reads the text at a position, counted from 0. */
  read(at: number): string | undefined;
  close(): void;
}

/**
 * Opens a list in a temporary SQLite database. That stays in memory up to 4 MB. Beyond, it moves to
 * a file in `TMPDIR` that has no name, so nothing is left of it however the process ends.
 */
export async function openScratch(): Promise<Scratch> {
  const { default: Sqlite } = await import("better-sqlite3");
  const database = new Sqlite("");
  // It is never committed, so nothing is written before the cache is full.
  database.exec(`pragma cache_size = -4000;
    begin;
    create table texts (key text, text text not null);
    create unique index texts_by_key on texts (key) where key is not null`);
  const insert = database.prepare("insert or ignore into texts values (?, ?)");
  const [selectByKey, selectByPosition] = ["key", "rowid"].map((column) =>
    database.prepare<unknown[], string>(`select text from texts where ${column} = ?`).pluck(),
  );

  return {
    append(text, key) {
      try {
        if (insert.run(key ?? null, text).changes > 0) return undefined;
        insert.run(null, text);
        return selectByKey?.get(key);
      } catch (cause) {
        const message = `A temporary file cannot be written (${getErrorMessage(cause)}). Free some disk space, or set TMPDIR to another folder.`;
        throw databaseFault("database_unavailable", message, { cause });
      }
    },
    read: (at) => selectByPosition?.get(at + 1),
    close: () => void database.close(),
  };
}
