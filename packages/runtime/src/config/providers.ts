import { Name } from "@keelson/core-contracts";
import {
  anthropicEngine,
  type ChatEngine,
  localEngine,
  ModelApi,
  openAiEngine,
} from "@keelson/inference";
import { z } from "zod";
import { Endpoint, HttpUrl, type ReadSecret, resolveModelCache, toEndpoint } from "./endpoint.js";

/** In place of a provider's name, for a model that Keelson runs itself. */
const IN_PROCESS = "in-process";

const ModelServer = Endpoint.extend({
  protocol: z.enum(["openai", "anthropic"]).optional(),
  local: z.boolean().optional(),
  contextTokens: z.int().min(1).optional(),
});

const ProviderSection = ModelServer.extend({
  name: Name.refine((name) => name !== IN_PROCESS, `must not be ${IN_PROCESS}`),
  apis: z.array(ModelApi).optional(),
  models: z.array(Name).optional(),
  useModel: Name.optional(),
  macros: z.boolean().optional(),
});

export const ProvidersSection = z
  .array(ProviderSection)
  .refine(
    (all) => new Set(all.map(({ name }) => name)).size === all.length,
    "must each have a name of their own",
  );

/** A model on one of the providers, or on a server that this section describes. */
export const ModelSection = ModelServer.extend({
  name: Name,
  provider: Name.optional(),
  baseUrl: HttpUrl.optional(),
  maxTokens: z.int().min(1).optional(),
});

interface ModelSections {
  readonly providers?: z.output<typeof ProvidersSection> | null;
  readonly model?: z.output<typeof ModelSection> | null;
  readonly fallbackModels?: z.output<typeof ModelSection>[] | null;
}

/** Finds the first model that names no server, two servers, or an unknown provider. */
export function findMisplacedModel({ providers, model, fallbackModels }: ModelSections) {
  const known = [...(providers ?? []).map(({ name }) => name), IN_PROCESS];
  const placed = [
    ...(model ? [{ ...model, path: ["model"] }] : []),
    ...(fallbackModels ?? []).map((one, at) => ({ ...one, path: ["fallbackModels", at] })),
  ];
  for (const { provider, baseUrl, path } of placed) {
    if (!provider === !baseUrl)
      return { path, message: "must have either a baseUrl or a provider" };
    if (provider && !known.includes(provider))
      return { path: [...path, "provider"], message: `must be one of ${known.join(", ")}` };
  }
  return undefined;
}

export function createChatEngines(
  { providers, model, fallbackModels }: ModelSections,
  readSecret: ReadSecret,
): ChatEngine[] {
  return [...(model ? [model] : []), ...(fallbackModels ?? [])].map(
    ({ name, provider, ...own }) => {
      if (provider === IN_PROCESS)
        return localEngine({ ...own, model: name, cache: resolveModelCache() });
      const server = { baseUrl: "", ...providers?.find((one) => one.name === provider), ...own };
      const options = { ...toEndpoint(server, readSecret), model: name };
      return server.protocol === "anthropic" ? anthropicEngine(options) : openAiEngine(options);
    },
  );
}
