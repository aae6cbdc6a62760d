import { defineOperation, getErrorMessage } from "@keelson/core-contracts";
import type { ChatEngine, Providers } from "@keelson/inference";
import { ModelApi, ModelFacts, type Route } from "@keelson/inference";
import { z } from "zod";

const operation = defineOperation<{ engines: readonly ChatEngine[]; providers: Providers }>();

const ProviderSurvey = z.object({
  name: z.string(),
  apis: z.array(ModelApi),
  local: z.boolean(),
  models: z.array(ModelFacts),
  error: z.string().optional().describe("Why it could not be asked."),
});

async function surveyProvider({
  name,
  apis,
  local = false,
  discover,
}: Route): Promise<z.infer<typeof ProviderSurvey>> {
  const stated = { name, apis: [...apis], local };
  try {
    return { ...stated, models: (await discover?.()) ?? [] };
  } catch (error) {
    return { ...stated, models: [], error: getErrorMessage(error) };
  }
}

export const providerOperations = {
  providersList: operation({
    name: "providers_list",
    summary: "Ask each provider which models it has, and what they can do.",
    permission: "store:manage",
    effect: "read",
    usesTools: true,
    input: z.strictObject({}),
    output: z.object({ providers: z.array(ProviderSurvey) }),
    run: async ({ providers }) => ({
      providers: await Promise.all(providers.routes.map(surveyProvider)),
    }),
  }),

  providersFetch: operation({
    name: "providers_fetch",
    summary:
      "Download the chat models that are configured to run in this process, and their engine.",
    permission: "store:manage",
    effect: "write",
    usesTools: true,
    input: z.strictObject({}),
    output: z.object({ models: z.array(z.string()) }),
    async run({ engines, signal, onProgress }) {
      const own = engines.filter(({ prepare }) => prepare);
      for (const { prepare } of own) await prepare?.({ signal, onProgress });
      return { models: own.map(({ name }) => name) };
    },
  }),
};
