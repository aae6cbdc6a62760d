import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createTextDecoder, fileFault, ProjectName, parse } from "@keelson/core-contracts";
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
   * False leaves out the tools and the policy, and tells of a mistake in `config.yaml` only when a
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

  const home = await openHome(env);
  const project = env.KEELSON_PROJECT
    ? parse(ProjectName, env.KEELSON_PROJECT, "KEELSON_PROJECT")
    : undefined;
  const store = {
    database: url || join(home, "keelson.db"),
    workplaceOf: (folder: string) => ({
      ...findWorkplace(folder, readExclusions(home)),
      ...(project && { project }),
    }),
  };

  const configFile = join(home, "config.yaml");
  const parsing = (existsSync(configFile) ? readText(configFile) : Promise.resolve("")).then(
    (text) => parseConfigFile(text, configFile, env),
  );
  if (!withTools) {
    const failing = (error: unknown) => ({
      name: "misconfigured",
      complete: () => Promise.reject(error),
      embed: () => Promise.reject(error),
    });
    const isOff = env.KEELSON_EMBEDDINGS === "off";
    return {
      ...store,
      ...(await parsing.then((file) => file.model()).catch((error) => ({ model: failing(error) }))),
      ...(await parsing
        .then((file) => file.embeddings())
        .catch((error) => (isOff ? {} : { embedder: failing(error) }))),
    };
  }

  const file = await parsing;
  const policyFile = options.policyFile ?? join(home, "policy.yaml");
  const hasPolicy = options.policyFile !== undefined || existsSync(policyFile);
  return {
    ...{ ...store, ...file.model(), ...file.embeddings(), ...file.tools() },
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
