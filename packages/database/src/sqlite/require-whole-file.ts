import {
  closeSync,
  existsSync,
  openSync,
  readSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename } from "node:path";
import { getErrorCode } from "@keelson/core-contracts";
import type BetterSqlite from "better-sqlite3";
import { databaseFault } from "../faults.js";
import { buildDamagedFault, toSqliteFault } from "./sqlite-fault.js";

const [SMALLEST_PAGE, LOG_HEADER, FRAME_HEADER] = [512, 32, 24];
const MARKER =
  "The file beside this one has held a database. If it is ever empty, it is damaged.\n";

/** Only Keelson makes a file of the home folder's name, and never an empty one, so that needs no marker. */
const isKnownStore = (path: string) =>
  basename(path) === "keelson.db" || existsSync(`${path}-used`);

/** Leaves a marker that tells an emptied database from a new temporary file. */
export function markAsUsed(path: string): void {
  try {
    if (!isKnownStore(path)) writeFileSync(`${path}-used`, MARKER, { mode: 0o600 });
  } catch {
    // A store on a full disk must still open. The next start tries again.
  }
}

/** Undefined for anything but a file, about which opening it will say what is wrong. */
function readSize(path: string): number | undefined {
  try {
    const found = statSync(path);
    return found.isFile() ? found.size : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Throws if the file has been emptied or cut short. This comes before opening it to write, because
 * SQLite takes an empty file for a new database and deletes its log, and merges the log into a short one.
 */
export async function requireWholeFile(path: string): Promise<void> {
  const log = `${existsSync(path) ? realpathSync(path) : path}-wal`;
  // A process that is making the store writes the file before these two, so they are read first.
  const [hasLog, isKnown] = [(readSize(log) ?? 0) > LOG_HEADER, isKnownStore(path)];
  const size = readSize(path);

  if (size === undefined ? hasLog && !existsSync(path) : size === 0 && (hasLog || isKnown)) {
    const problem = `${path} is damaged (it is ${size === 0 ? "empty" : "missing"}${hasLog ? `, and ${basename(log)} holds only its latest writes` : ""}).`;
    const advice = `Restore a backup. To start a new store instead, move ${basename(path)}* out of the folder.`;
    throw databaseFault("database_damaged", `${problem} ${advice}`);
  }
  if (!size) return;
  if (size < SMALLEST_PAGE) throw buildDamagedFault(path, "file is not a database");
  // With no log, SQLite itself notices when whole pages are missing.
  if (!hasLog && size % 4096 === 0) return;

  const { default: Sqlite } = await import("better-sqlite3");
  let database: BetterSqlite.Database | undefined;
  try {
    // A connection that only reads leaves the log alone when it closes.
    database = new Sqlite(path, { readonly: true });
    if (isCutShort(database, size, hasLog ? log : undefined))
      throw buildDamagedFault(path, "it is cut short");
  } catch (cause) {
    const fault = getErrorCode(cause) === "database_damaged" ? cause : toSqliteFault(path, cause);
    if (getErrorCode(fault) === "database_damaged") throw fault;
  } finally {
    database?.close();
  }
}

function isCutShort(database: BetterSqlite.Database, size: number, log?: string): boolean {
  const ask = (pragma: string) => database.pragma(pragma, { simple: true });
  const [pageSize, pages] = [Number(ask("page_size")), Number(ask("page_count"))];
  if (!log) return size % pageSize !== 0;
  // Another process may be merging the log meanwhile, so a page in neither place is only a suspicion.
  const isCovered = isInLog(log, pageSize, Math.floor(size / pageSize), pages);
  return !isCovered && ask("quick_check(1)") !== "ok";
}

/** Whether the log has every page after `from`, up to `to`. Each of its frames starts with a page's number. */
function isInLog(log: string, pageSize: number, from: number, to: number): boolean {
  const [found, number, file] = [new Set<number>(), Buffer.alloc(4), openSync(log, "r")];
  try {
    for (let at = LOG_HEADER; found.size < to - from; at += FRAME_HEADER + pageSize) {
      if (readSync(file, number, 0, 4, at) < 4) return false;
      const page = number.readUInt32BE();
      if (page > from && page <= to) found.add(page);
    }
    return true;
  } finally {
    closeSync(file);
  }
}
