import { z } from "zod";
import type { ModelFacts } from "../routing/plan.js";
import { ANTHROPIC_HEADERS, createJsonRoute } from "./json-route.js";
import type { Endpoint } from "./send-once.js";

const TIMEOUT_MS = 2000;

const size = z.int().positive().optional().catch(undefined);
const names = z.array(z.string()).optional().catch(undefined);

/**
 * Servers name the context size differently. The fields are vLLM's, Anthropic's, OpenRouter's and
 * llama.cpp's, in that order.
 */
const ListedModel = z.object({
  id: z.string(),
  owned_by: z.unknown().optional(),
  supported_parameters: names,
  max_model_len: size,
  max_input_tokens: size,
  context_length: size,
  meta: z.object({ n_ctx: size }).optional().catch(undefined),
});

/** Asks a provider for its models. A fact that the provider does not report stays undefined. */
export async function discoverModels(
  given: Endpoint,
  protocol: "openai" | "anthropic",
): Promise<ModelFacts[]> {
  const endpoint = { ...given, retries: 0, timeoutMs: TIMEOUT_MS };
  const route =
    protocol === "anthropic"
      ? { path: "models?limit=1000", headers: ANTHROPIC_HEADERS }
      : { path: "models" };
  const { data } = await createJsonRoute(
    endpoint,
    route,
    "list of models",
  )(z.object({ data: z.array(ListedModel) }));

  const show = createJsonRoute(endpoint, { path: "../api/show" }, "capabilities");
  const askOllama = (model: string) =>
    show(z.object({ capabilities: names }), { model }).then(
      ({ capabilities }) => capabilities,
      () => undefined,
    );
  return Promise.all(
    data.map(async (model) => {
      const features =
        model.owned_by === "library" ? await askOllama(model.id) : model.supported_parameters;
      return {
        id: model.id,
        contextTokens:
          model.max_model_len ??
          model.max_input_tokens ??
          model.context_length ??
          model.meta?.n_ctx,
        tools: features?.includes("tools"),
      };
    }),
  );
}
