import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { coreFault, fileFault } from "@keelson/core-contracts";

export interface FoundFile {
  readonly path: string;
  /** Its path from the imported folder's own name down, as recall shows it. */
  readonly ref: string;
  /** Named by the user, and not merely found in a folder. */
  readonly named: boolean;
}

/** The file, or every file below the folder in name order. Links below it are not followed. */
export async function* findFiles(path: string, skip: (reason: string) => void) {
  const found = await stat(path).catch((error) => Promise.reject(fileFault(path, error)));
  const ref = basename(resolve(path));
  if (found.isDirectory()) yield* below(path, ref, skip);
  else if (found.isFile()) yield { path, ref, named: true } satisfies FoundFile;
  else throw coreFault("file_unusable", `${path} is a pipe or a device. Save it to a file first.`);
}

async function* below(
  folder: string,
  folderRef: string,
  skip: (reason: string) => void,
): AsyncGenerator<FoundFile> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) =>
    Promise.reject(fileFault(folder, error)),
  );
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    const ref = `${folderRef}/${entry.name}`;
    if (entry.name.startsWith(".") || entry.name === "node_modules") skip("hidden or node_modules");
    else if (entry.isDirectory()) yield* below(path, ref, skip);
    else if (entry.isFile()) yield { path, ref, named: false };
    else skip("link or special file");
  }
}
