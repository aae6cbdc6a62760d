import { join } from "node:path";
import { ProjectName, parse } from "@keelson/core-contracts";
import { runtimeFault } from "../faults.js";
import { checkExclusions, readExclusions } from "../workplace/exclusions.js";
import type { Environment } from "./config-file.js";
import { openHome } from "./home.js";
import { resolvePolicyFile } from "./policy-file.js";

/** Loads what needs no config file: where the store is, and Keelson's files that agents must avoid. */
export async function loadStoreConfig(env: Environment, policyFile?: string) {
  const url = env.KEELSON_DATABASE_URL;
  if (url && !/^postgres(ql)?:\/\//.test(url)) {
    const message = "KEELSON_DATABASE_URL must start with postgres://. Unset it to use SQLite.";
    throw runtimeFault("config_invalid", message);
  }

  const home = await openHome(env);
  const project = env.KEELSON_PROJECT
    ? parse(ProjectName, env.KEELSON_PROJECT, "KEELSON_PROJECT")
    : undefined;
  return {
    database: url || join(home, "keelson.db"),
    surroundings: { keelsonHome: home, keelsonFiles: [resolvePolicyFile(env, policyFile)] },
    workplaceOf: (folder: string) => ({
      ...checkExclusions(folder, readExclusions(home)),
      ...(project && { project }),
    }),
  };
}
