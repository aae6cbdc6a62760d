import { join } from "node:path";
import { tempFolder } from "./temp-folder.ts";

/** For files whose folder has to have a certain name. */
export function folderOf(name, files) {
  const inside = Object.entries(files).map(([path, content]) => [join(name, path), content]);
  return join(tempFolder(Object.fromEntries(inside)), name);
}
