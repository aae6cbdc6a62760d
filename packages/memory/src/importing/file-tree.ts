import { readdir } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { type FoundFile, findFiles, type StoredFile, unpackFile } from "./find-files.js";

/** The files around one that is imported: on the disk, or in the same archive. */
export interface FileTree {
  /** The highest folder, if this is an archive. */
  readonly top?: string;
  /** Lists the names in a folder. One that cannot be read has none. */
  list(folder: string): Promise<readonly string[]>;
  /** Gives what the tree's `extract` finds in a file. */
  peek(path: string): Promise<string | undefined>;
}

/** Reads a short fact from a file. */
type Extract = (file: FoundFile) => Promise<string | undefined>;

const ignore = () => undefined;

/** Returns a function that calls `find` once for each key. */
export function memoise<Value>(find: (key: string) => Value) {
  const known = new Map<string, Value>();
  return (key: string) => {
    if (!known.has(key)) known.set(key, find(key));
    return known.get(key) as Value;
  };
}

export const openDiskTree = (extract: Extract): FileTree => ({
  list: memoise((folder) => readdir(folder).catch(() => [])),
  peek: memoise((path) =>
    findFiles(path, ignore)
      .next()
      .then(({ value }) => value && extract(value))
      .catch(ignore),
  ),
});

/** Goes through the archive once beforehand, since its files come in any order. */
export async function openArchiveTree(archive: StoredFile, extract: Extract): Promise<FileTree> {
  const top = archive.realPath;
  const listNames = memoise(() => new Set<string>());
  const facts = new Map<string, string | undefined>();
  for await (const file of unpackFile(archive, ignore)) {
    facts.set(file.realPath, await extract(file).catch(ignore));
    for (let path = file.realPath; path.length > top.length; path = dirname(path))
      listNames(dirname(path)).add(basename(path));
  }
  return {
    top,
    list: memoise(async (folder) => [...listNames(folder)]),
    peek: async (path) => facts.get(path),
  };
}
