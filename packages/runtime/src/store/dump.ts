import { open, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { batches, codeOf, fileFault } from "@keelson/core-contracts";
import type { Database, Reader, StorePart } from "@keelson/database";
import { schemaOf } from "./export-file.js";

/** Writes one consistent state of the whole store, while others go on writing. It never overwrites. */
export async function dumpStore(
  database: Database,
  parts: readonly StorePart[],
  path: string,
  signal: AbortSignal,
): Promise<number> {
  let rows = 0;
  async function* lines(reader: Reader) {
    yield { keelson: "export", schema: schemaOf(parts) };
    for (const part of parts) {
      for await (const row of part.dump(reader)) {
        rows += 1;
        yield { part: part.name, ...row };
      }
    }
    yield { keelson: "end", rows };
  }

  const file = await open(path, "wx", 0o600).catch((error) =>
    Promise.reject(fileFault(codeOf(error) === "ENOENT" ? dirname(path) : path, error)),
  );
  try {
    await database.snapshot(async (reader) => {
      for await (const some of batches(lines(reader), 100)) {
        signal.throwIfAborted();
        await file.appendFile(some.map((line) => `${JSON.stringify(line)}\n`).join(""));
      }
    });
    await file.sync();
    return rows;
  } catch (error) {
    await rm(path);
    throw fileFault(path, error);
  } finally {
    await file.close();
  }
}
