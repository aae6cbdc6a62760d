import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { createTextDecoder, fileFault } from "@keelson/core-contracts";
import { parsePolicy } from "@keelson/safety";
import { runtimeFault } from "../faults.js";
import type { KeelsonConfig } from "./config.js";
import { type Environment, parseConfigFile } from "./config-file.js";

export interface LoadOptions {
  readonly env: Environment;
  /** In place of `policy.yaml` in the home folder. */
  readonly policyFile?: string;
  /** False reads neither file, so that a mistake in one cannot lock a user out of their memory. */
  readonly withTools?: boolean;
}

/** The configuration that the hosts run with, from the environment and the home folder. */
export async function loadConfig(options: LoadOptions): Promise<KeelsonConfig> {
  const { env, withTools = true } = options;
  const url = env.KEELSON_DATABASE_URL;
  if (url && !/^postgres(ql)?:\/\//.test(url)) {
    const message = "KEELSON_DATABASE_URL must start with postgres://. Unset it to use SQLite.";
    throw runtimeFault("config_invalid", message);
  }
  if (!["off", "local"].includes(env.KEELSON_EMBEDDINGS || "off")) {
    const message = "KEELSON_EMBEDDINGS names no configured provider. Set it to off, or unset it.";
    throw runtimeFault("config_invalid", message);
  }

  // Clients' config files pass a leading ~ on as it is, where a shell would expand it.
  const home = resolve(
    (env.KEELSON_HOME || "~/.keelson").replace(/^~(?=$|[/\\])/, () => homedir()),
  );
  await mkdir(home, { recursive: true, mode: 0o700 }).catch((error) => {
    throw fileFault(`KEELSON_HOME ${home}`, error);
  });
  const database = url || join(home, "keelson.db");
  if (!withTools) return { database };

  const configFile = join(home, "config.yaml");
  const policyFile = options.policyFile ?? join(home, "policy.yaml");
  const hasPolicy = options.policyFile !== undefined || existsSync(policyFile);
  return {
    database,
    ...(existsSync(configFile) && parseConfigFile(await readText(configFile), configFile, env)),
    ...(hasPolicy && { policy: parsePolicy(await readText(policyFile), policyFile) }),
  };
}

async function readText(path: string): Promise<string> {
  try {
    return createTextDecoder().decode(await readFile(path));
  } catch (error) {
    throw fileFault(path, error);
  }
}
