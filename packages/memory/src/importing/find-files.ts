import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { coreFault, createTextDecoder, toFileFault } from "@keelson/core-contracts";
import { checkGzip, listZipEntries, readGzip, requireModestRecordCount } from "./read-archive.js";

export interface FoundFile {
  /** The path as the user would write it. */
  readonly path: string;
  readonly realPath: string;
  /** The path that recall shows, which starts with the imported folder's name. */
  readonly ref: string;
  /** Named by the user, and not merely found in a folder or an archive. */
  readonly named: boolean;
  readonly inArchive?: true;
  open(): Promise<AsyncIterable<Uint8Array>>;
  /** Called for each record that is read from a compressed file. It throws once there are more than real data packs. */
  countRecord?(): void;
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
  } else if (/\.zip$/i.test(path)) yield* walkArchive(place, skip);
  else yield toDiskFile(place, true);
}

type FilePlace = Pick<FoundFile, "path" | "realPath" | "ref">;

const joinPlace = ({ path, realPath, ref }: FilePlace, name: string): FilePlace => {
  return { path: join(path, name), realPath: join(realPath, name), ref: `${ref}/${name}` };
};

const toDiskFile = (place: FilePlace, named: boolean): FoundFile => {
  const { path } = place;
  if (!/\.gz$/i.test(path)) return { ...place, named, open: async () => createReadStream(path) };
  let [compressed, records] = [0, 0];
  const open = async () => {
    compressed ||= await checkGzip(path);
    return readGzip(path);
  };
  const countRecord = () => requireModestRecordCount(path, compressed, ++records);
  return { ...place, named, open, countRecord };
};

async function* walkFolder(folder: FilePlace, skip: SkipListener): AsyncGenerator<FoundFile> {
  const entries = await readdir(folder.path, { withFileTypes: true }).catch((error) =>
    Promise.reject(toFileFault(folder.path, error)),
  );
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (isHiddenName(entry.name)) skip(HIDDEN);
    else if (entry.isDirectory()) yield* walkFolder(joinPlace(folder, entry.name), skip);
    else if (entry.isFile()) yield toDiskFile(joinPlace(folder, entry.name), false);
    else skip("link or special file");
  }
}

async function* walkArchive(archive: FilePlace, skip: SkipListener): AsyncGenerator<FoundFile> {
  for await (const { name, read, countRecord } of listZipEntries(archive.path)) {
    const open = async () => read();
    if (name.split("/").some(isHiddenName)) skip(HIDDEN);
    else yield { ...joinPlace(archive, name), named: false, inArchive: true, open, countRecord };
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
