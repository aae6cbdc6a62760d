import { Name } from "@keelson/core-contracts";
import {
  anthropicEngine,
  type ChatEngine,
  localEngine,
  ModelApi,
  openAiEngine,
} from "@keelson/inference";
import { z } from "zod";
import { Endpoint, HttpUrl, modelCache, type Secrets, toEndpoint } from "./endpoint.js";

/** In place of a provider's name, for a model that Keelson runs itself. */
const IN_PROCESS = "in-process";

const Server = Endpoint.extend({
  protocol: z.enum(["openai", "anthropic"]).optional(),
  local: z.boolean().optional(),
  contextTokens: z.int().min(1).optional(),
});

const Provider = Server.extend({
  name: Name.refine((name) => name !== IN_PROCESS, `must not be ${IN_PROCESS}`),
  apis: z.array(ModelApi).optional(),
  models: z.array(Name).optional(),
  useModel: Name.optional(),
  macros: z.boolean().optional(),
});

export const ProvidersSection = z
  .array(Provider)
  .refine(
    (all) => new Set(all.map(({ name }) => name)).size === all.length,
    "must each have a name of their own",
  );

/** On one of the providers, or on a server that it describes itself. */
export const Model = Server.extend({
  name: Name,
  provider: Name.optional(),
  baseUrl: HttpUrl.optional(),
  maxTokens: z.int().min(1).optional(),
});

interface Sections {
  readonly providers?: z.output<typeof ProvidersSection> | null;
  readonly model?: z.output<typeof Model> | null;
  readonly fallbackModels?: z.output<typeof Model>[] | null;
}

/** The first model that names no server, or two. */
export function misplacedModel({ providers, model, fallbackModels }: Sections) {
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

export function chatEngines(
  { providers, model, fallbackModels }: Sections,
  secret: Secrets,
): ChatEngine[] {
  return [...(model ? [model] : []), ...(fallbackModels ?? [])].map(
    ({ name, provider, ...own }) => {
      if (provider === IN_PROCESS) return localEngine({ ...own, model: name, cache: modelCache() });
      const server = { baseUrl: "", ...providers?.find((one) => one.name === provider), ...own };
      const options = { ...toEndpoint(server, secret), model: name };
      return server.protocol === "anthropic" ? anthropicEngine(options) : openAiEngine(options);
    },
  );
}
