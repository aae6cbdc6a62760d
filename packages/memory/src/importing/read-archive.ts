import { randomUUID } from "node:crypto";
import { closeSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { coreFault, Fault, getErrorMessage } from "@keelson/core-contracts";
import type { Entry, ZipFile } from "yauzl";
import type { ExpansionLimit } from "./expansion-limit.js";

/** A file is read more than once, and opening a small one costs more than keeping it meanwhile. */
const MAX_KEPT_BYTES = 64 * 1024;

export interface ZipEntry {
  readonly name: string;
  readonly size: number;
  /** False if it is encrypted, or compressed by a rare method. */
  readonly isReadable: boolean;
  read(): AsyncIterable<Uint8Array>;
}

/** Opens the archive at `path`, or the one whose bytes are given. `listZipEntries` closes it. */
export async function openZip(path: string, bytes?: AsyncIterable<Uint8Array>): Promise<ZipFile> {
  const { openPromise, fromFdPromise } = (await import("yauzl")).default;
  const copy = bytes && (await copyToNamelessFile(path, bytes));
  const options = { autoClose: false };
  try {
    return await (copy === undefined ? openPromise(path, options) : fromFdPromise(copy, options));
  } catch (cause) {
    if (copy !== undefined) closeSync(copy);
    throw toZipFault(path, cause);
  }
}

/** A zip archive is read from its end, which a stream does not allow. Nothing is left of the copy however the process ends. */
async function copyToNamelessFile(path: string, bytes: AsyncIterable<Uint8Array>) {
  const name = join(tmpdir(), `keelson-${randomUUID()}`);
  let file: number | undefined;
  try {
    file = openSync(name, "wx+", 0o600);
    unlinkSync(name);
    for await (const piece of bytes) writeFileSync(file, piece);
    return file;
  } catch (cause) {
    if (file !== undefined) closeSync(file);
    if (cause instanceof Fault) throw cause;
    const message = `${path} cannot be unpacked (${getErrorMessage(cause)}). Free some disk space, or set TMPDIR to another folder.`;
    throw coreFault("file_unusable", message, { cause });
  }
}

/**
 * Lists a zip archive's files. Only those that are read count towards its expansion, so an
 * export's pictures neither use up the allowance nor add to it.
 */
export async function* listZipEntries(
  path: string,
  zip: ZipFile,
  limit: ExpansionLimit,
): AsyncGenerator<ZipEntry> {
  // Entries can share their compressed bytes, which the archive's own size then bounds.
  let uncounted = zip.fileSize;
  try {
    limit.count({ entries: zip.entryCount });
    for await (const entry of zip.eachEntry()) {
      const { fileName: name, uncompressedSize: size } = entry;
      if (name.endsWith("/")) continue;
      let isCounted = false;
      let kept: Promise<Uint8Array> | undefined;
      async function* read() {
        if (!isCounted) {
          const compressed = Math.min(entry.compressedSize, uncounted);
          uncounted -= compressed;
          // yauzl stops an entry that grows past the size that it declares.
          limit.count({ compressed, expanded: size });
          isCounted = true;
        }
        try {
          if (size > MAX_KEPT_BYTES) return yield* readZipEntry(zip, entry);
          kept ??= readSmallEntry(zip, entry);
          yield await kept;
        } catch (cause) {
          limit.refuse(toZipFault(path, cause));
        }
      }
      yield { name, size, isReadable: entry.canDecodeFileData(), read };
      limit.throwIfRefused();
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
