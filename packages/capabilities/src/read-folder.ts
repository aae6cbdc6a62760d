import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { coreFault, createTextDecoder, toFileFault } from "@keelson/core-contracts";
import { z } from "zod";

const MAX_BYTES = 5 * 1024 * 1024;
const MAX_FILES = 1000;

/** Text files, by their paths from a folder, with forward slashes. */
export const TextFiles = z.array(
  z.strictObject({
    path: z
      .string()
      .refine((path) => !/^\/|(^|\/)\.\.(\/|$)|[\\\0]/.test(path), "must stay in its folder"),
    text: z.string(),
  }),
);
export type TextFiles = z.infer<typeof TextFiles>;

const isHidden = (name: string) =>
  name.startsWith(".") || /^(node_modules|__MACOSX|__pycache__)$/.test(name);

export const catchFileError = <Result>(path: string, work: Promise<Result>) =>
  work.catch((error) => Promise.reject(toFileFault(path, error)));

/**
 * Reads a folder's text files. Links are not followed, so nothing outside the folder is read. The
 * file `main` must exist, and be text.
 */
export async function readFolder(folder: string, main: string) {
  const [files, skipped]: [TextFiles, string[]] = [[], []];
  let bytes = 0;
  const tooLarge = () =>
    coreFault(
      "input_too_large",
      `${folder} has over 5 MiB of text, or over 1,000 files. Leave some out.`,
    );

  async function read(path: string) {
    const place = join(folder, path);
    const found = await catchFileError(place, stat(place));
    // A device or a pipe states no size, and may have no end.
    if (!found.isFile())
      throw coreFault("file_unusable", `${place} is not a plain file. Replace it with one.`);
    const { size } = found;
    if (size > MAX_BYTES && path === main) throw tooLarge();
    if (size > MAX_BYTES) return void skipped.push(path);
    const content = await catchFileError(place, readFile(place));
    try {
      files.push({ path, text: createTextDecoder().decode(content).replaceAll("\r\n", "\n") });
    } catch (error) {
      if (path === main) throw toFileFault(place, error);
      return void skipped.push(path);
    }
    bytes += size;
    if (bytes > MAX_BYTES || files.length > MAX_FILES) throw tooLarge();
  }
  async function descend(above: string) {
    const place = join(folder, above);
    const entries = await catchFileError(place, readdir(place, { withFileTypes: true }));
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = above + entry.name;
      if (path === main || isHidden(entry.name)) continue;
      if (entry.isDirectory()) await descend(`${path}/`);
      else if (entry.isFile()) await read(path);
      else skipped.push(path);
    }
  }

  await read(main);
  await descend("");
  const [first, ...others] = files;
  return { text: first?.text ?? "", others, skipped };
}
