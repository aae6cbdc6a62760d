import { resolvePath } from "../paths/paths.js";
import type { Surroundings } from "../situation.js";
import { UNKNOWN } from "./script.js";

/** Resolves a path from each folder that a command may run in. Whatever is unknown in it becomes `_`. */
export const resolvePlaces = (path: string, folders: readonly string[], where: Surroundings) =>
  folders.flatMap((folder) =>
    resolvePath(path.replaceAll(UNKNOWN, "_"), {
      ...where,
      folder: folder.replaceAll(UNKNOWN, "/_"),
    }),
  );
