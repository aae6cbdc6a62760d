import { randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { getErrorCode, toFileFault } from "@keelson/core-contracts";

/**
 * Creates an empty database, private to the user, unless the file exists. It appears whole or not
 * at all, so neither a kill nor a second process ever finds a new store of zero bytes.
 *
 * An existing file is not opened here: closing any descriptor of it would drop the POSIX locks
 * that this process's other connections hold.
 */
export async function createFile(path: string): Promise<void> {
  if (existsSync(path)) return;
  const { default: Sqlite } = await import("better-sqlite3");
  const blank = new Sqlite(":memory:");
  blank.exec("vacuum");
  const bytes = blank.serialize();
  blank.close();

  const write = (to: string, flag: string) =>
    writeFileSync(to, bytes, { flag, mode: 0o600, flush: true });
  const draft = `${path}-${randomUUID()}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    write(draft, "wx");
    try {
      linkSync(draft, path);
    } catch (error) {
      // The file system has no hard links, or the path is a symbolic link to a missing file.
      if (!existsSync(path)) write(path, getErrorCode(error) === "EEXIST" ? "a" : "wx");
    }
  } catch (error) {
    if (!existsSync(path)) throw toFileFault(path, error);
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}
