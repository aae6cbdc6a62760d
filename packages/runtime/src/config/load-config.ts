import { existsSync } from "node:fs";
import { join } from "node:path";
import { warn } from "@keelson/core-contracts";
import type { Policy } from "@keelson/safety";
import type { KeelsonConfig } from "./config.js";
import { type Environment, parseConfigFile } from "./config-file.js";
import { loadStoreConfig } from "./load-store-config.js";
import { followPolicy, resolvePolicyFile } from "./policy-file.js";
import { readText } from "./read-text.js";

/** What `loadConfig` reads, and how much of it a host needs. */
export interface LoadOptions {
  readonly env: Environment;
  /** In place of `policy.yaml` in the home folder. */
  readonly policyFile?: string;
  /**
   * False leaves out the tools, and tells of a mistake in `config.yaml` only when a model is asked,
   * so that the file cannot lock a user out of their memory.
   */
  readonly withTools?: boolean;
  /** The host will change the tools for its clients, so workflows are to start their own. */
  readonly servesOthers?: boolean;
  /** Loads the tools after all, if `ask` is to use one of them. */
  readonly mayResearch?: boolean;
  /** By default the same as `withTools`. If false, the policy is only read once something asks for it. */
  readonly needsPolicy?: boolean;
  /** With `withTools`, the parts whose secrets must be set at once. Others are read on first use. */
  readonly needsSecrets?: readonly ("models" | "webhook")[];
  /** Receives a mistake that is made in the policy file after it has been loaded. */
  readonly onError?: (error: unknown) => void;
}

/** Loads the configuration that the hosts run with, from the environment and the home folder. */
export async function loadConfig(options: LoadOptions): Promise<KeelsonConfig> {
  const { env, withTools = true } = options;
  const store = await loadStoreConfig(env, options.policyFile);
  const configFile = join(store.surroundings.keelsonHome, "config.yaml");
  const parsing = (async () =>
    parseConfigFile(existsSync(configFile) ? readText(configFile) : "", configFile, env))();
  const researches = () =>
    parsing.then(
      (file) => file.researches,
      () => false,
    );
  const workflowTools = async () => (await parsing).tools();
  if (withTools || (options.mayResearch && (await researches()))) {
    const file = await parsing;
    for (const part of options.needsSecrets ?? []) file.requireSecrets(part);
    return {
      ...store,
      ...file.models(),
      ...file.embeddings(),
      ...file.tools(),
      ...(options.servesOthers && { workflowTools }),
      policy: createPolicyReader(options),
    };
  }

  const createFailingModel = (error: unknown) => ({
    name: "misconfigured",
    complete: () => Promise.reject(error),
    embed: () => Promise.reject(error),
  });
  const isOff = env.KEELSON_EMBEDDINGS === "off";
  return {
    ...store,
    workflowTools,
    ...(await parsing
      .then((file) => file.models())
      .catch((error) => ({ model: createFailingModel(error) }))),
    ...(await parsing
      .then((file) => file.embeddings())
      .catch((error) => (isOff ? {} : { embedder: createFailingModel(error) }))),
    policy: createPolicyReader(options),
  };
}

function createPolicyReader(options: LoadOptions): KeelsonConfig["policy"] {
  const { env, withTools = true, needsPolicy = withTools, onError = warn } = options;
  const file = resolvePolicyFile(env, options.policyFile);
  const isOptional = !options.policyFile && !env.KEELSON_POLICY;
  let followed: (() => Policy) | undefined;
  function current() {
    if (followed || !isOptional || existsSync(file)) followed ??= followPolicy(file, onError);
    return followed?.();
  }
  if (needsPolicy) current();
  return current;
}
