import { existsSync } from "node:fs";
import { join } from "node:path";
import { warn } from "@keelson/core-contracts";
import type { Policy } from "@keelson/safety";
import type { KeelsonConfig } from "./config.js";
import { type Environment, parseConfigFile } from "./config-file.js";
import { loadStore } from "./load-store.js";
import { followPolicy, policyFileOf } from "./policy-file.js";
import { readText } from "./read-text.js";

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
  /** With the tools: whose variables must be set now. Others are looked up when they are first used. */
  readonly needsSecrets?: readonly ("models" | "webhook")[];
  /** Hears of a mistake that is made in the policy file later. */
  readonly onError?: (error: unknown) => void;
}

/** The configuration that the hosts run with, from the environment and the home folder. */
export async function loadConfig(options: LoadOptions): Promise<KeelsonConfig> {
  const { env, withTools = true } = options;
  const store = await loadStore(env, options.policyFile);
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
      policy: policyFor(options),
    };
  }

  const failing = (error: unknown) => ({
    name: "misconfigured",
    complete: () => Promise.reject(error),
    embed: () => Promise.reject(error),
  });
  const isOff = env.KEELSON_EMBEDDINGS === "off";
  return {
    ...store,
    workflowTools,
    ...(await parsing.then((file) => file.models()).catch((error) => ({ model: failing(error) }))),
    ...(await parsing
      .then((file) => file.embeddings())
      .catch((error) => (isOff ? {} : { embedder: failing(error) }))),
    policy: policyFor(options),
  };
}

function policyFor(options: LoadOptions): KeelsonConfig["policy"] {
  const { env, withTools = true, needsPolicy = withTools, onError = warn } = options;
  const file = policyFileOf(env, options.policyFile);
  const isOptional = !options.policyFile && !env.KEELSON_POLICY;
  let followed: (() => Policy) | undefined;
  function current() {
    if (followed || !isOptional || existsSync(file)) followed ??= followPolicy(file, onError);
    return followed?.();
  }
  if (needsPolicy) current();
  return current;
}
