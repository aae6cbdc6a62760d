import { homedir } from "node:os";
import { resolve } from "node:path";

/** Expands a leading ~, which files and clients' settings pass on unexpanded. */
export const expandHome = (path: string) => resolve(path.replace(/^~(?=$|[/\\])/, () => homedir()));

/** Returns Keelson's home folder: `KEELSON_HOME`, or `~/.keelson`. */
export const resolveHome = (env: Readonly<Record<string, string | undefined>>) =>
  expandHome(env.KEELSON_HOME || "~/.keelson");
