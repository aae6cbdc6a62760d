import { accessSync, constants, statfsSync } from "node:fs";
import { dirname } from "node:path";
import { type Fault, getErrorCode, getErrorMessage, toFileFault } from "@keelson/core-contracts";
import { databaseFault } from "../faults.js";

const RESTORE = "Keep a copy of it, and restore a backup.";
const ADVICE: Readonly<Record<string, string>> = {
  CANTOPEN: "Check the path and its permissions.",
  READONLY: "Check the permissions of the file and its folder.",
  FULL: "Free some disk space.",
  IOERR: "Check the disk.",
};

export const buildDamagedFault = (path: string, detail: string, cause?: unknown) =>
  databaseFault("database_damaged", `${path} is damaged (${detail}). ${RESTORE}`, { cause });

export function buildBusyFault(path: string, cause?: unknown): Fault {
  const message = `${path} is held by another writer. Try again when it has finished.`;
  return databaseFault("database_busy", message, { cause });
}

export function toSqliteFault(path: string, cause: unknown): Fault {
  const [, family = ""] = getErrorCode(cause)?.split("_") ?? [];
  if (family === "BUSY") return buildBusyFault(path, cause);
  if (family === "CORRUPT" || family === "NOTADB")
    return buildDamagedFault(path, getErrorMessage(cause), cause);

  const advice = ADVICE[family];
  if (!advice)
    return databaseFault("database_error", `${path}: ${getErrorMessage(cause)}.`, { cause });
  const message = diagnoseDisk(path)?.message ?? `${path}: ${getErrorMessage(cause)}. ${advice}`;
  return databaseFault("database_unavailable", message, { cause });
}

/** The least that SQLite needs beside a database, for the index of its log. */
const ROOM_BYTES = 32_768;

/**
 * Returns a fault if the disk is full or the path is not writable. SQLite often reports a full disk
 * only as "I/O error", and a read-only one as "unable to open".
 */
export function diagnoseDisk(path: string): Fault | undefined {
  for (const place of [dirname(path), path]) {
    try {
      accessSync(place, constants.W_OK);
      const { bavail, bsize } = statfsSync(place);
      if (bavail * bsize < ROOM_BYTES) return toFileFault(path, { code: "ENOSPC" });
    } catch (error) {
      return toFileFault(place, error);
    }
  }
  return undefined;
}
