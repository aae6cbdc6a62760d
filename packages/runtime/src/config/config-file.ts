import { resolve } from "node:path";
import type { McpServerConfig } from "@keelson/capabilities";
import { Name, parseYaml } from "@keelson/core-contracts";
import { openAiEngine } from "@keelson/inference";
import { z } from "zod";
import { runtimeFault } from "../faults.js";
import type { KeelsonConfig } from "./config.js";

export type Environment = Readonly<Record<string, string | undefined>>;

const HttpUrl = z.url({
  protocol: /^https?$/,
  error: "must be a URL that starts with http:// or https://",
});
const Variable = z.string().regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable");
const Seconds = z.number().positive().max(86_400);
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
  model: z
    .strictObject({
      baseUrl: HttpUrl,
      name: Name,
      apiKeyEnv: Variable.optional(),
      timeoutSeconds: Seconds.default(120),
    })
    .nullish(),
  mcpServers: z.record(Name, Server).nullish(),
  toolTimeoutSeconds: Seconds.default(60),
});

/** Reads `config.yaml`, and looks up the secrets that it names. */
export function parseConfigFile(
  text: string,
  file: string,
  env: Environment,
  withTools = true,
): Pick<KeelsonConfig, "model" | "mcpServers" | "toolTimeoutMs"> {
  const { model, mcpServers, toolTimeoutSeconds } = parseYaml(ConfigFile, text, file);

  const secret = (name: string) => {
    const value = env[name]?.trim();
    if (value) return value;
    throw runtimeFault(
      "config_invalid",
      `${file} names the variable ${name}, which is not set. Set it.`,
    );
  };

  const toServer = (server: z.infer<typeof Server>): McpServerConfig => {
    const { command = "", args, cwd, passEnv = [], url, bearerTokenEnv, prefix } = server;
    if (url) {
      const headers = bearerTokenEnv
        ? { authorization: `Bearer ${secret(bearerTokenEnv)}` }
        : undefined;
      return { url, headers, prefix };
    }
    const passed = Object.fromEntries(passEnv.map((name) => [name, secret(name)]));
    return { command, args, cwd: cwd && resolve(cwd), env: { ...server.env, ...passed }, prefix };
  };

  return {
    model: model
      ? openAiEngine({
          baseUrl: model.baseUrl,
          model: model.name,
          apiKey: model.apiKeyEnv && secret(model.apiKeyEnv),
          timeoutMs: Math.ceil(model.timeoutSeconds * 1000),
        })
      : undefined,
    mcpServers: Object.fromEntries(
      Object.entries((withTools && mcpServers) || {}).map(([name, server]) => [
        name,
        toServer(server),
      ]),
    ),
    toolTimeoutMs: Math.ceil(toolTimeoutSeconds * 1000),
  };
}
