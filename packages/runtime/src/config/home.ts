import { mkdirSync } from "node:fs";
import { expandHome, resolveHome, toFileFault } from "@keelson/core-contracts";
import type { Environment } from "./config-file.js";

export { expandHome, resolveHome };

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
