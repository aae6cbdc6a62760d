import { dirname } from "node:path";
import { Name, parseYaml } from "@keelson/core-contracts";
import { CanarySettings } from "@keelson/promotion";
import { z } from "zod";
import { runtimeFault } from "../faults.js";
import { AskSection, RetentionSection } from "./answering.js";
import { createRecallModels, EmbeddingsSection } from "./embeddings.js";
import { type ReadSecret, Seconds, toEndpoint } from "./endpoint.js";
import { BudgetsSection, GatewaySection, PricesSection } from "./gateway.js";
import {
  createChatEngines,
  findMisplacedModel,
  ModelSection,
  ProvidersSection,
} from "./providers.js";
import { McpServerSection, toServerConfig } from "./servers.js";

/** Environment variables, such as `process.env`. */
export type Environment = Readonly<Record<string, string | undefined>>;

export const ConfigFile = z
  .strictObject({
    providers: ProvidersSection.nullish(),
    model: ModelSection.nullish(),
    fallbackModels: z.array(ModelSection).nullish(),
    embeddings: z.preprocess((section) => section ?? {}, EmbeddingsSection),
    mcpServers: z.record(Name, McpServerSection).nullish(),
    toolTimeoutSeconds: Seconds.optional(),
    savesMemories: z.boolean().optional(),
    canary: CanarySettings.nullish(),
    learns: z.boolean().optional(),
    gateway: z.preprocess((section) => section ?? {}, GatewaySection),
    budgets: BudgetsSection.nullish(),
    prices: PricesSection.nullish(),
    ask: AskSection.nullish(),
    retention: RetentionSection.nullish(),
  })
  .superRefine((sections, context) => {
    const mistake = findMisplacedModel(sections);
    if (mistake) context.addIssue({ code: "custom", ...mistake });
  });

/** Parses `config.yaml`. Each part is built on request, and only then needs its secrets. */
export function parseConfigFile(text: string, file: string, env: Environment) {
  const sections = parseYaml(ConfigFile, text, file);
  const { embeddings, mcpServers, toolTimeoutSeconds, savesMemories } = sections;
  const { webhook, ...settings } = sections.gateway;
  const readSecret: ReadSecret = (name) => {
    const value = env[name]?.trim();
    if (value) return value;
    throw runtimeFault(
      "config_invalid",
      `${file} names the variable ${name}, which is not set. Set it.`,
    );
  };

  return {
    researches: sections.ask?.research !== undefined,
    requireSecrets(part: "models" | "webhook") {
      const servers = [sections.providers, sections.model, sections.fallbackModels].flat();
      const names =
        part === "webhook" ? [webhook?.secretEnv] : servers.map((server) => server?.apiKeyEnv);
      for (const name of names) if (name) readSecret(name);
    },
    models: () => ({
      model: createChatEngines(sections, readSecret),
      providers: sections.providers?.map((provider) => toEndpoint(provider, readSecret)),
      gateway: {
        ...settings,
        webhook: webhook && { url: webhook.url, secret: () => readSecret(webhook.secretEnv) },
      },
      budgets: sections.budgets ?? undefined,
      prices: sections.prices ?? undefined,
      ask: sections.ask ?? undefined,
      retention: sections.retention ?? undefined,
      learns: sections.learns,
      canary: sections.canary ?? undefined,
    }),
    embeddings: () => createRecallModels(embeddings, env.KEELSON_EMBEDDINGS?.trim(), readSecret),
    tools: () => ({
      mcpServers: Object.fromEntries(
        Object.entries(mcpServers ?? {}).map(([name, server]) => [
          name,
          toServerConfig(server, dirname(file), readSecret),
        ]),
      ),
      savesMemories,
      toolTimeoutMs: toolTimeoutSeconds && Math.ceil(toolTimeoutSeconds * 1000),
    }),
  };
}
