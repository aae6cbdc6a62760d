import { resolve } from "node:path";
import type { McpServerConfig } from "@keelson/capabilities";
import { Name, parseYaml } from "@keelson/core-contracts";
import { openAiEngine } from "@keelson/inference";
import { z } from "zod";
import { runtimeFault } from "../faults.js";
import { EmbeddingsSection, embeddingModels } from "./embeddings.js";
import { Endpoint, HttpUrl, Seconds, type Secrets, toEngineOptions, Variable } from "./endpoint.js";

export type Environment = Readonly<Record<string, string | undefined>>;

/** YAML reads an unquoted 8080 or true as something other than the text that was meant. */
const Word = z.union([z.string(), z.number(), z.boolean()], "must be text").transform(String);

const Server = z
  .strictObject({
    command: z.string().min(1).optional(),
    args: z.array(Word).optional(),
    cwd: z.string().optional(),
    env: z.record(Variable, Word).optional(),
    /** Variables to hand on from Keelson's own environment, so that no secret is written here. */
    passEnv: z.array(Variable).optional(),
    url: HttpUrl.optional(),
    bearerTokenEnv: Variable.optional(),
    prefix: z.string().optional(),
  })
  .refine(({ command, url }) => !command !== !url, "must have either a command or a url");

const ConfigFile = z.strictObject({
  model: Endpoint.nullish(),
  embeddings: z.preprocess((section) => section ?? {}, EmbeddingsSection),
  mcpServers: z.record(Name, Server).nullish(),
  toolTimeoutSeconds: Seconds.default(60),
});

/** Reads `config.yaml`. Each part is made when it is asked for, and only then needs its secrets. */
export function parseConfigFile(text: string, file: string, env: Environment) {
  const { model, embeddings, mcpServers, toolTimeoutSeconds } = parseYaml(ConfigFile, text, file);
  const secret: Secrets = (name) => {
    const value = env[name]?.trim();
    if (value) return value;
    throw runtimeFault(
      "config_invalid",
      `${file} names the variable ${name}, which is not set. Set it.`,
    );
  };

  return {
    model: () => ({ model: model ? openAiEngine(toEngineOptions(model, secret)) : undefined }),
    embeddings: () => embeddingModels(embeddings, env.KEELSON_EMBEDDINGS?.trim(), secret),
    tools: () => ({
      mcpServers: Object.fromEntries(
        Object.entries(mcpServers ?? {}).map(([name, server]) => [name, toServer(server, secret)]),
      ),
      toolTimeoutMs: Math.ceil(toolTimeoutSeconds * 1000),
    }),
  };
}

function toServer(server: z.infer<typeof Server>, secret: Secrets): McpServerConfig {
  const { command = "", args, cwd, passEnv = [], url, bearerTokenEnv, prefix } = server;
  if (url) {
    const headers = bearerTokenEnv
      ? { authorization: `Bearer ${secret(bearerTokenEnv)}` }
      : undefined;
    return { url, headers, prefix };
  }
  const passed = Object.fromEntries(passEnv.map((name) => [name, secret(name)]));
  return { command, args, cwd: cwd && resolve(cwd), env: { ...server.env, ...passed }, prefix };
}
