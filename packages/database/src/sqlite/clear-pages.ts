/** What the clearing process can be asked. Each answers whether it succeeded. */
export type ClearingStep = "catchUp" | "freeze" | "clear";

/**
 * The program of the process that zeroes the unused middle of each b-tree page. It is passed on as
 * source text, so it must use nothing from outside itself.
 *
 * It writes to the file only while the file cannot change: a checkpoint never copies a frame that
 * is newer than an open read, and `freeze` has seen every older frame copied. The locks are this
 * process's own, so that holds whatever happens to its parent. See https://sqlite.org/wal.html and
 * https://sqlite.org/fileformat2.html.
 */
export function serveClearing(load: NodeJS.Require, binary: string, path: string): void {
  const fs: typeof import("node:fs") = load("node:fs");
  const Sqlite: typeof import("better-sqlite3") = load("better-sqlite3");
  const connect = () => new Sqlite(path, { fileMustExist: true, nativeBinding: binary });
  const checkpointer = connect();
  checkpointer.pragma("synchronous = full");
  const pageSize = Number(checkpointer.pragma("page_size", { simple: true }));
  checkpointer.pragma("busy_timeout = 0");
  // Never closed, because closing it would drop this process's locks.
  const file = fs.openSync(path, "r+");

  let pin: ReturnType<typeof connect> | undefined;
  let isFrozen = false;
  let hasClearedAll = false;
  /** The pages that have been in the log since the last clearing. */
  const written = new Set<number>();

  /** Moves the open read to now. One is open at all times, so that the log keeps its frames until they are noted. */
  function catchUp(): boolean {
    const next = connect();
    next.exec("begin; select count(*) from sqlite_schema");
    pin?.close();
    [pin, isFrozen] = [next, false];
    const [result] = checkpointer.pragma("wal_checkpoint(passive)") as Record<string, number>[];
    return result?.busy === 0 && result.log === result.checkpointed;
  }

  function noteLoggedPages(): void {
    const log = fs.openSync(`${fs.realpathSync(path)}-wal`, "r");
    const [header, frame] = [Buffer.alloc(32), Buffer.alloc(24)];
    fs.readSync(log, header, 0, 32, 0);
    // A frame that is left from before the log's last restart has other salts.
    for (let at = 32; fs.readSync(log, frame, 0, 24, at) === 24; at += 24 + pageSize) {
      if (!frame.subarray(8, 16).equals(header.subarray(16, 24))) break;
      written.add(frame.readUInt32BE(0));
    }
    fs.closeSync(log);
  }

  const [page, zeros] = [Buffer.alloc(pageSize), Buffer.alloc(pageSize)];

  /** Whether a page's first byte tells a b-tree page from every other kind, and no checksum covers its unused part. */
  function hasPlainLayout(pages: number): boolean {
    fs.readSync(file, page, 0, pageSize, 0);
    const [reservedBytes, hasPointerMaps] = [page.readUInt8(20), page.readUInt32BE(52) > 0];
    // Overflow and freelist pages start with a page's number, whose first byte is 2 from here on.
    return reservedBytes === 0 && !hasPointerMaps && pages < 2 ** 25;
  }

  function clearPage(number: number): void {
    const offset = (number - 1) * pageSize;
    // The first page has only the schema, and the one at 1 GiB is reserved for locks.
    if (offset === 0 || offset === 2 ** 30) return;
    if (fs.readSync(file, page, 0, pageSize, offset) < pageSize) return;
    const headerSize = { 2: 12, 5: 12, 10: 8, 13: 8 }[page.readUInt8(0)];
    if (headerSize === undefined) return;
    const start = headerSize + 2 * page.readUInt16BE(3);
    const length = (page.readUInt16BE(5) || 65_536) - start;
    if (length <= 0 || start + length > pageSize) return;
    if (page.compare(zeros, 0, length, start, start + length) !== 0)
      fs.writeSync(file, zeros, 0, length, offset + start);
  }

  const steps: Record<ClearingStep, () => boolean> = {
    catchUp,
    // The parent holds the write lock meanwhile.
    freeze() {
      isFrozen = catchUp();
      noteLoggedPages();
      return isFrozen;
    },
    clear() {
      const pages = fs.fstatSync(file).size / pageSize;
      if (!isFrozen || !hasPlainLayout(pages)) return false;
      if (hasClearedAll) for (const number of written) clearPage(number);
      else for (let number = 1; number <= pages; number += 1) clearPage(number);
      fs.fsyncSync(file);
      written.clear();
      hasClearedAll = true;
      return true;
    },
  };
  process.on("message", (step: ClearingStep) => process.send?.(steps[step]()));
}
