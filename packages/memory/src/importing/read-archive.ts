import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { crc32, createGunzip } from "node:zlib";
import { coreFault, Fault, getErrorMessage } from "@keelson/core-contracts";
import type { Entry, ZipFile } from "yauzl";

/** Exported text shrinks some 3 to 30 times. Deflate can reach 1,032, on one byte repeated. */
const MAX_RATIO = 250;
/** This much is read however small it was packed. */
const FREE_BYTES = 16 * 1024 * 1024;
const MAX_ENTRIES = 100_000;
/** Each real record takes several bytes packed, and parsing costs by the record. This many are read however small. */
const FREE_RECORDS = 50_000;
/** A file is read more than once, and opening a small one costs more than keeping it meanwhile. */
const MAX_KEPT_BYTES = 64 * 1024;
const UNPACK = "If you trust it, unpack it first.";

function requireModestExpansion(path: string, compressed: number, expanded: number): void {
  if (expanded <= Math.max(FREE_BYTES, compressed * MAX_RATIO)) return;
  const message = `${path} expands to over 16 MiB, and to over ${MAX_RATIO} times its compressed size. ${UNPACK}`;
  throw coreFault("input_too_large", message);
}

export function requireModestRecordCount(path: string, compressed: number, records: number): void {
  if (records <= Math.max(FREE_RECORDS, compressed)) return;
  const message = `${path} holds over 50,000 records, and more than one for each compressed byte. ${UNPACK}`;
  throw coreFault("input_too_large", message);
}

export const readGzip = (path: string): AsyncIterable<Uint8Array> =>
  pipeline(createReadStream(path), createGunzip(), () => {});

/**
 * A gzipped file does not declare its size first, so it is unpacked once to count. That is far cheaper than parsing it.
 * Returns its compressed size.
 */
export async function checkGzip(path: string): Promise<number> {
  const { size } = await stat(path);
  let expanded = 0;
  for await (const bytes of readGzip(path)) {
    expanded += bytes.length;
    requireModestExpansion(path, size, expanded);
  }
  return size;
}

export interface ZipEntry {
  readonly name: string;
  read(): AsyncIterable<Uint8Array>;
  countRecord(): void;
}

/**
 * Lists a zip archive's files. Only those that are read count towards its expansion, so an
 * export's pictures neither use up the allowance nor add to it.
 */
export async function* listZipEntries(path: string): AsyncGenerator<ZipEntry> {
  const { openPromise } = (await import("yauzl")).default;
  const zip = await openPromise(path, { autoClose: false }).catch((cause) =>
    Promise.reject(toZipFault(path, cause)),
  );
  let [compressed, expanded, records] = [0, 0, 0];
  let damage: Fault | undefined;
  function refuse(cause: unknown): never {
    damage = toZipFault(path, cause);
    throw damage;
  }
  function countRecord() {
    try {
      requireModestRecordCount(path, compressed, ++records);
    } catch (cause) {
      refuse(cause);
    }
  }

  try {
    if (zip.entryCount > MAX_ENTRIES)
      throw coreFault("input_too_large", `${path} holds over 100,000 files. ${UNPACK}`);
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith("/")) continue;
      let isCounted = false;
      let kept: Promise<Uint8Array> | undefined;
      async function* read() {
        // yauzl stops an entry that grows past the size that it declares.
        if (!isCounted) expanded += entry.uncompressedSize;
        // Entries can share their compressed bytes, which the archive's own size then bounds.
        if (!isCounted) compressed = Math.min(compressed + entry.compressedSize, zip.fileSize);
        isCounted = true;
        try {
          requireModestExpansion(path, compressed, expanded);
          if (entry.uncompressedSize > MAX_KEPT_BYTES) return yield* readZipEntry(zip, entry);
          kept ??= readSmallEntry(zip, entry);
          yield await kept;
        } catch (cause) {
          refuse(cause);
        }
      }
      yield { name: entry.fileName, read, countRecord };
      // A reader passes over one file that it cannot use, but this is a fault of the whole archive.
      if (damage) throw damage;
    }
  } catch (cause) {
    throw toZipFault(path, cause);
  } finally {
    zip.close();
  }
}

/** yauzl leaves an entry's checksum to its caller. */
async function* readZipEntry(zip: ZipFile, entry: Entry): AsyncGenerator<Uint8Array> {
  let checksum = 0;
  for await (const bytes of await zip.openReadStreamPromise(entry)) {
    checksum = crc32(bytes, checksum);
    yield bytes;
  }
  if (checksum !== entry.crc32) throw new Error(`${entry.fileName} does not match its checksum`);
}

/** The checksum of nothing is 0. */
async function readSmallEntry(zip: ZipFile, entry: Entry): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  if (entry.uncompressedSize > 0 || entry.crc32 !== 0)
    for await (const bytes of readZipEntry(zip, entry)) pieces.push(bytes);
  return Buffer.concat(pieces);
}

function toZipFault(path: string, cause: unknown): Fault {
  if (cause instanceof Fault) return cause;
  const message = `${path} is not a whole zip archive (${getErrorMessage(cause)}). Download it again.`;
  return coreFault("file_unusable", message, { cause });
}
