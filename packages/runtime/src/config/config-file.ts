import { dirname } from "node:path";
import { Name, parseYaml } from "@keelson/core-contracts";
import { openAiEngine } from "@keelson/inference";
import { z } from "zod";
import { runtimeFault } from "../faults.js";
import { EmbeddingsSection, embeddingModels } from "./embeddings.js";
import { Endpoint, Seconds, type Secrets, toEngineOptions } from "./endpoint.js";
import { Server, toServer } from "./servers.js";

export type Environment = Readonly<Record<string, string | undefined>>;

const ConfigFile = z.strictObject({
  model: Endpoint.nullish(),
  embeddings: z.preprocess((section) => section ?? {}, EmbeddingsSection),
  mcpServers: z.record(Name, Server).nullish(),
  toolTimeoutSeconds: Seconds.optional(),
  savesMemories: z.boolean().optional(),
});

/** Reads `config.yaml`. Each part is made when it is asked for, and only then needs its secrets. */
export function parseConfigFile(text: string, file: string, env: Environment) {
  const { model, embeddings, mcpServers, toolTimeoutSeconds, savesMemories } = parseYaml(
    ConfigFile,
    text,
    file,
  );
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
        Object.entries(mcpServers ?? {}).map(([name, server]) => [
          name,
          toServer(server, dirname(file), secret),
        ]),
      ),
      savesMemories,
      toolTimeoutMs: toolTimeoutSeconds && Math.ceil(toolTimeoutSeconds * 1000),
    }),
  };
}
