import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { toFileFault } from "@keelson/core-contracts";
import type { Environment } from "./config-file.js";

/** Expands a leading ~, which files and clients' settings pass on unexpanded. */
export const expandHome = (path: string) => resolve(path.replace(/^~(?=$|[/\\])/, () => homedir()));

/** Returns Keelson's home folder: `KEELSON_HOME`, or `~/.keelson`. */
export const resolveHome = (env: Environment) => expandHome(env.KEELSON_HOME || "~/.keelson");

/** Returns the home folder, and creates it, private to the user, if it is missing. */
export async function openHome(env: Environment): Promise<string> {
  const home = resolveHome(env);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw toFileFault(`KEELSON_HOME ${home}`, error);
  }
  return home;
}
