import type { Json } from "../json.js";
import { parseUsage, readCount, type Usage } from "../usage.js";

const USUAL_TIERS: readonly unknown[] = ["default", "auto", "standard", "on_demand"];

/** Reads the usage of a reply of Chat Completions or of Responses, as OpenAI and the servers that follow it give it. */
export function readOpenAiUsage(reply: {
  usage?: unknown;
  service_tier?: unknown;
}): Usage | undefined {
  const usage = (reply.usage ?? {}) as Json;
  const input = usage.prompt_tokens ?? usage.input_tokens;
  const output = usage.completion_tokens ?? usage.output_tokens;
  if (typeof input !== "number" || typeof output !== "number" || input < 0 || output < 0)
    return undefined;
  const ofInput = (usage.prompt_tokens_details ?? usage.input_tokens_details ?? {}) as Json;
  const ofOutput = (usage.completion_tokens_details ?? usage.output_tokens_details ?? {}) as Json;

  // DeepSeek has a name of its own for a cache's hits, and relays of Claude keep Anthropic's.
  const cacheReadTokens = readCount(
    ofInput.cached_tokens ||
      usage.prompt_cache_hit_tokens ||
      usage.cached_tokens ||
      usage.cache_read_input_tokens,
  );
  const cacheWriteTokens = readCount(
    ofInput.cache_write_tokens || usage.cache_creation_input_tokens,
  );

  // Only the total shows what a server has left out of the other two. For Gemini and xAI that is the reasoning.
  const leftOut = Math.max(readCount(usage.total_tokens) - input - output, 0);
  const reasoning = readCount(ofOutput.reasoning_tokens);
  const isCacheLeftOut = leftOut === cacheReadTokens + cacheWriteTokens && leftOut !== reasoning;
  const [moreInput, moreOutput] = isCacheLeftOut ? [leftOut, 0] : [0, leftOut];
  return parseUsage({
    inputTokens: input + moreInput,
    outputTokens: output + moreOutput,
    cacheReadTokens,
    cacheWriteTokens,
    reasoningTokens: reasoning || moreOutput,
    hasOtherRates:
      !USUAL_TIERS.includes(reply.service_tier ?? "default") ||
      readCount(ofInput.audio_tokens) + readCount(ofOutput.audio_tokens) > 0,
  });
}
