import { z } from "zod";
import type { TokenCounts, Usage } from "../usage.js";
import { addTokenCounts, buildTokenCounts, parseUsage } from "../usage.js";

const count = z.int().min(0).nullish();
const detail = <Schema extends z.ZodType>(schema: Schema) => schema.nullish().catch(undefined);

const Counts = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  cache_creation: detail(z.object({ ephemeral_1h_input_tokens: count })),
  output_tokens_details: detail(z.object({ thinking_tokens: count })),
});

const AnthropicUsage = Counts.extend({
  iterations: detail(z.array(Counts.extend({ type: z.string(), model: z.string().nullish() }))),
  server_tool_use: detail(z.object({ web_search_requests: count })),
  service_tier: detail(z.string()),
  speed: detail(z.string()),
});

/** `input_tokens` leaves out what was read from the cache, or written to it, so those are added. */
function toTokenCounts(given: z.infer<typeof Counts> & { type?: string }): TokenCounts {
  const cacheReadTokens = given.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = given.cache_creation_input_tokens ?? 0;
  const inputTokens = (given.input_tokens ?? 0) + cacheReadTokens + cacheWriteTokens;
  const outputTokens = given.output_tokens ?? 0;
  return {
    inputTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: Math.min(
      given.cache_creation?.ephemeral_1h_input_tokens ?? 0,
      cacheWriteTokens,
    ),
    reasoningTokens: Math.min(given.output_tokens_details?.thinking_tokens ?? 0, outputTokens),
    ...(given.type === "compaction" && {
      compactionInputTokens: inputTokens,
      compactionOutputTokens: outputTokens,
    }),
  };
}

/**
 * Reads the usage of a reply of Messages. Its top-level counts are only those of the model that
 * answered. A compaction, an advisor and a model that declined before a fallback are in `iterations` alone.
 */
export function readAnthropicUsage(given: unknown): Usage | undefined {
  const usage = AnthropicUsage.safeParse(given).data;
  if (!usage) return undefined;
  const iterations = usage.iterations ?? [];
  const fallback = iterations.find(({ type }) => type === "fallback_message");
  const answering = iterations.filter(
    (one) =>
      one === fallback || (one.type === "message" && (!fallback || one.model === fallback.model)),
  );
  const others = iterations.filter((one) => !answering.includes(one));

  // Both tell of the same tokens, and either may leave some out.
  const [top, listed] = [toTokenCounts(usage), addTokenCounts(answering.map(toTokenCounts))];
  const answer = buildTokenCounts((kind) => Math.max(top[kind] ?? 0, listed[kind] ?? 0));
  const shares = [
    { model: fallback?.model, counts: answer },
    ...others.map((one) => ({ model: one.model, counts: toTokenCounts(one) })),
  ];
  return parseUsage({
    ...addTokenCounts(shares.map(({ counts }) => counts)),
    byModel: shares.flatMap(({ model, counts }) =>
      model ? { model: model.slice(0, 200), ...addTokenCounts([counts]) } : [],
    ),
    hasOtherRates:
      (usage.service_tier ?? "standard") !== "standard" ||
      (usage.speed ?? "standard") !== "standard" ||
      Boolean(usage.server_tool_use?.web_search_requests) ||
      // Whether an attempt that was declined before any output is billed depends on why.
      others.some(({ type, output_tokens }) => type === "message" && !output_tokens),
  });
}
