import { dirname } from "node:path";
import { Name, parseYaml } from "@keelson/core-contracts";
import { CanarySettings } from "@keelson/promotion";
import { z } from "zod";
import { runtimeFault } from "../faults.js";
import { EmbeddingsSection, embeddingModels } from "./embeddings.js";
import { Seconds, type Secrets, toEndpoint } from "./endpoint.js";
import { BudgetsSection, GatewaySection, PricesSection } from "./gateway.js";
import { AskSection, RetentionSection } from "./history.js";
import { chatEngines, Model, misplacedModel, ProvidersSection } from "./providers.js";
import { Server, toServer } from "./servers.js";

export type Environment = Readonly<Record<string, string | undefined>>;

export const ConfigFile = z
  .strictObject({
    providers: ProvidersSection.nullish(),
    model: Model.nullish(),
    fallbackModels: z.array(Model).nullish(),
    embeddings: z.preprocess((section) => section ?? {}, EmbeddingsSection),
    mcpServers: z.record(Name, Server).nullish(),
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
    const mistake = misplacedModel(sections);
    if (mistake) context.addIssue({ code: "custom", ...mistake });
  });

/** Reads `config.yaml`. Each part is made when it is asked for, and only then needs its secrets. */
export function parseConfigFile(text: string, file: string, env: Environment) {
  const sections = parseYaml(ConfigFile, text, file);
  const { embeddings, mcpServers, toolTimeoutSeconds, savesMemories } = sections;
  const { webhook, ...settings } = sections.gateway;
  const secret: Secrets = (name) => {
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
      for (const name of names) if (name) secret(name);
    },
    models: () => ({
      model: chatEngines(sections, secret),
      providers: sections.providers?.map((provider) => toEndpoint(provider, secret)),
      gateway: {
        ...settings,
        webhook: webhook && { url: webhook.url, secret: () => secret(webhook.secretEnv) },
      },
      budgets: sections.budgets ?? undefined,
      prices: sections.prices ?? undefined,
      ask: sections.ask ?? undefined,
      retention: sections.retention ?? undefined,
      learns: sections.learns,
      canary: sections.canary ?? undefined,
    }),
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
