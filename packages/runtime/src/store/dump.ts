import { type FileHandle, open, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { getErrorCode, toBatches, toFileFault } from "@keelson/core-contracts";
import type { Database, Reader, StorePart } from "@keelson/database";
import { countMigrations } from "./export-file.js";

/** Yields the whole store, as the lines of an export. */
export async function* dumpLines(reader: Reader, parts: readonly StorePart[]) {
  let rows = 0;
  yield { keelson: "export", schema: countMigrations(parts) };
  for (const part of parts) {
    for await (const row of part.dump(reader)) {
      rows += 1;
      yield { part: part.name, ...row };
    }
  }
  yield { keelson: "end", rows };
}

/** Writes lines from one consistent state, while others go on writing. Returns how many were rows. */
export function writeLines(
  database: Database,
  path: string,
  lines: (reader: Reader) => AsyncIterable<object>,
  signal: AbortSignal,
): Promise<number> {
  return writeNewFile(path, (file) =>
    database.snapshot(async (reader) => {
      let rows = 0;
      for await (const some of toBatches(lines(reader), 100)) {
        signal.throwIfAborted();
        rows += some.filter((line) => !("keelson" in line)).length;
        await file.appendFile(some.map((line) => `${JSON.stringify(line)}\n`).join(""));
      }
      return rows;
    }),
  );
}

/** Makes a file that is private to the user. It never overwrites, and leaves no half-written file. */
export async function writeNewFile<Result>(
  path: string,
  fill: (file: FileHandle) => Promise<Result>,
): Promise<Result> {
  const file = await open(path, "wx", 0o600).catch((error) =>
    Promise.reject(toFileFault(getErrorCode(error) === "ENOENT" ? dirname(path) : path, error)),
  );
  try {
    const result = await fill(file);
    await file.sync();
    return result;
  } catch (error) {
    await rm(path);
    throw toFileFault(path, error);
  } finally {
    await file.close();
  }
}
