import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { toFileFault } from "@keelson/core-contracts";
import type { Environment } from "./config-file.js";

/** Files and clients' settings pass a leading ~ on as it is, where a shell would expand it. */
export const expandHome = (path: string) => resolve(path.replace(/^~(?=$|[/\\])/, () => homedir()));

export const homeOf = (env: Environment) => expandHome(env.KEELSON_HOME || "~/.keelson");

/** The folder for the database, config and policy, made private to the user if it is missing. */
export async function openHome(env: Environment): Promise<string> {
  const home = homeOf(env);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw toFileFault(`KEELSON_HOME ${home}`, error);
  }
  return home;
}
