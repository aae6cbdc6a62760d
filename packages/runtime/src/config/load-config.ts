import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createTextDecoder, fileFault, ProjectName, parse } from "@keelson/core-contracts";
import type { ChatEngine } from "@keelson/inference";
import { parsePolicy } from "@keelson/safety";
import { runtimeFault } from "../faults.js";
import { readExclusions } from "../workplace/exclusions.js";
import { findWorkplace } from "../workplace/find-workplace.js";
import type { KeelsonConfig } from "./config.js";
import { type Environment, parseConfigFile } from "./config-file.js";
import { openHome } from "./home.js";

export interface LoadOptions {
  readonly env: Environment;
  /** In place of `policy.yaml` in the home folder. */
  readonly policyFile?: string;
  /**
   * False leaves out the tools and the policy, and tells of a mistake in `config.yaml` only when the
   * model is asked, so that neither file can lock a user out of their memory.
   */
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

  const home = await openHome(env);
  const database = url || join(home, "keelson.db");
  const project = env.KEELSON_PROJECT
    ? parse(ProjectName, env.KEELSON_PROJECT, "KEELSON_PROJECT")
    : undefined;
  const workplaceOf = (folder: string) => ({
    ...findWorkplace(folder, readExclusions(home)),
    ...(project && { project }),
  });

  const configFile = join(home, "config.yaml");
  if (!withTools) return { database, workplaceOf, model: await modelIn(configFile, env) };

  const policyFile = options.policyFile ?? join(home, "policy.yaml");
  const hasPolicy = options.policyFile !== undefined || existsSync(policyFile);
  return {
    database,
    workplaceOf,
    ...(existsSync(configFile) && parseConfigFile(await readText(configFile), configFile, env)),
    ...(hasPolicy && { policy: parsePolicy(await readText(policyFile), policyFile) }),
  };
}

/** The configured model. If the file is at fault, an engine that says so when it is asked. */
async function modelIn(file: string, env: Environment): Promise<ChatEngine | undefined> {
  try {
    return existsSync(file)
      ? parseConfigFile(await readText(file), file, env, false).model
      : undefined;
  } catch (error) {
    return { name: "misconfigured", complete: () => Promise.reject(error) };
  }
}

async function readText(path: string): Promise<string> {
  try {
    return createTextDecoder().decode(await readFile(path));
  } catch (error) {
    throw fileFault(path, error);
  }
}
