import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import {
  coreFault,
  createTextDecoder,
  getErrorMessage,
  toFileFault,
} from "@keelson/core-contracts";
import { COMPRESSED_NAME, createDecompressor } from "./decompress.js";
import { createExpansionLimit, type ExpansionLimit } from "./expansion-limit.js";
import { listZipEntries, openZip } from "./read-archive.js";

export interface FoundFile {
  /** The path as the user would write it. */
  readonly path: string;
  readonly realPath: string;
  /** The path that recall shows, which starts with the imported folder's name. */
  readonly ref: string;
  /** Named by the user, and not merely found in a folder or an archive. */
  readonly named: boolean;
  /** The zip archive on the disk that holds it, however deep. */
  readonly archive?: StoredFile;
  open(): Promise<AsyncIterable<Uint8Array>>;
  /** Called for each record that is read from a compressed file. It throws once there are more than real data packs. */
  countRecord?(): void;
}

type FilePlace = Pick<FoundFile, "path" | "realPath" | "ref">;

/** A file's bytes as they lie on the disk or in an archive, which may be packed. */
export interface StoredFile extends FilePlace, Pick<FoundFile, "named" | "archive"> {
  /** The limit of the archive that it is in. */
  readonly limit?: ExpansionLimit;
  size(): Promise<number>;
  read(): AsyncIterable<Uint8Array>;
}

type SkipListener = (reason: string) => void;

const HIDDEN = "hidden or node_modules";
/** Whether import skips a file or folder of this name, such as `.git` or `node_modules`. */
export const isHiddenName = (name: string) =>
  name.startsWith(".") || name === "node_modules" || name === "__MACOSX";

/** The file, or every file in the folder or zip archive. Links below a folder are not followed. */
export async function* findFiles(path: string, skip: SkipListener): AsyncGenerator<FoundFile> {
  const [found, realPath] = await Promise.all([stat(path), realpath(path)]).catch((error) =>
    Promise.reject(toFileFault(path, error)),
  );
  const place = { path, realPath, ref: basename(resolve(path)) };
  if (found.isDirectory()) yield* walkFolder(place, skip);
  else if (!found.isFile()) {
    throw coreFault("file_unusable", `${path} is a pipe or a device. Save it to a file first.`);
  } else yield* unpackFile(toDiskFile(place, true), skip);
}

const joinPlace = ({ path, realPath, ref }: FilePlace, name: string): FilePlace => {
  return { path: join(path, name), realPath: join(realPath, name), ref: `${ref}/${name}` };
};

const toDiskFile = (place: FilePlace, named: boolean): StoredFile => ({
  ...place,
  named,
  size: async () => (await stat(place.path)).size,
  read: () => createReadStream(place.path),
});

/** Gives the files in a zip archive, or else the file itself, to be decompressed as it is read. */
export async function* unpackFile(file: StoredFile, skip: SkipListener): AsyncGenerator<FoundFile> {
  if (/\.zip$/i.test(file.path)) return yield* walkArchive(file, skip);
  const { size: _, read, limit: outer, ...found } = file;
  const own = COMPRESSED_NAME.test(file.path) ? createExpansionLimit(file.path, outer) : undefined;
  const limit = own ?? outer;
  yield {
    ...found,
    open: own ? createDecompressor(file, own) : async () => read(),
    countRecord: limit && (() => limit.count({ records: 1 })),
  };
}

async function* walkFolder(folder: FilePlace, skip: SkipListener): AsyncGenerator<FoundFile> {
  const entries = await readdir(folder.path, { withFileTypes: true }).catch((error) =>
    Promise.reject(toFileFault(folder.path, error)),
  );
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (isHiddenName(entry.name)) skip(HIDDEN);
    else if (entry.isDirectory()) yield* walkFolder(joinPlace(folder, entry.name), skip);
    else if (entry.isFile())
      yield* unpackFile(toDiskFile(joinPlace(folder, entry.name), false), skip);
    else skip("link or special file");
  }
}

/** A stray archive that cannot be opened is named, and does not keep the other files out. */
async function* walkArchive(file: StoredFile, skip: SkipListener): AsyncGenerator<FoundFile> {
  const { path, named, archive = file } = file;
  const zip = await openZip(path, file.archive && file.read()).catch((error) => {
    file.limit?.throwIfRefused();
    return named ? Promise.reject(error) : skip(getErrorMessage(error).replace(/\.$/, ""));
  });
  if (!zip) return;
  const limit = createExpansionLimit(path, file.limit);
  for await (const { name, size, isReadable, read } of listZipEntries(path, zip, limit)) {
    const inner = { ...joinPlace(file, name), named: false, archive, limit, read };
    if (name.split("/").some(isHiddenName)) skip(HIDDEN);
    else if (!isReadable && !named) skip(`encrypted or oddly packed in ${path}. Unpack it first`);
    else yield* unpackFile({ ...inner, size: async () => size }, skip);
  }
}

/** A file's text, a piece at a time. A log that is being written may end in part of a character. */
export async function* readText({ path, open }: FoundFile, isLog = false): AsyncGenerator<string> {
  const decoder = createTextDecoder();
  try {
    for await (const bytes of await open()) yield decoder.decode(bytes, { stream: true });
    if (!isLog) yield decoder.decode();
  } catch (error) {
    throw toFileFault(path, error);
  }
}
