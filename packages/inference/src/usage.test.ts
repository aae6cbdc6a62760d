import { describe, expect, it } from "vitest";
import { readAnthropicUsage } from "./anthropic/usage.ts";
import { readOpenAiUsage } from "./openai/usage.ts";

describe("usage in OpenAI's form", () => {
  const totals = { prompt_tokens: 1000, completion_tokens: 50 };
  it.each([
    [
      "OpenAI's details",
      {
        ...totals,
        total_tokens: 1050,
        prompt_tokens_details: { cached_tokens: 900, cache_write_tokens: 60 },
        completion_tokens_details: { reasoning_tokens: 20 },
      },
      { cacheReadTokens: 900, cacheWriteTokens: 60, reasoningTokens: 20 },
    ],
    ["DeepSeek's hits", { ...totals, prompt_cache_hit_tokens: 640 }, { cacheReadTokens: 640 }],
    [
      "hits that are told twice",
      { ...totals, prompt_cache_hit_tokens: 640, prompt_tokens_details: { cached_tokens: 640 } },
      { cacheReadTokens: 640 },
    ],
    [
      "reasoning that only the total shows",
      { ...totals, total_tokens: 1450 },
      { outputTokens: 450, reasoningTokens: 400 },
    ],
    [
      "reasoning beside the completion",
      { ...totals, total_tokens: 1144, completion_tokens_details: { reasoning_tokens: 94 } },
      { outputTokens: 144, reasoningTokens: 94 },
    ],
    [
      "a cache beside the prompt",
      { ...totals, total_tokens: 6050, cache_read_input_tokens: 5000 },
      { inputTokens: 6000, cacheReadTokens: 5000 },
    ],
    ["null details", { ...totals, prompt_tokens_details: null }, {}],
    [
      "parts that cannot be true",
      {
        ...totals,
        prompt_tokens_details: { cached_tokens: 990, cache_write_tokens: 990 },
        completion_tokens_details: { reasoning_tokens: -4 },
      },
      { cacheReadTokens: 990, cacheWriteTokens: 10 },
    ],
  ])("counts each token once, with %s", (_, usage, parts) => {
    expect(readOpenAiUsage({ usage })).toEqual({ inputTokens: 1000, outputTokens: 50, ...parts });
  });

  it("says when other rates apply", () => {
    expect(readOpenAiUsage({ usage: totals, service_tier: "flex" }).hasOtherRates).toBe(true);
    expect(readOpenAiUsage({ usage: totals, service_tier: "default" }).hasOtherRates).toBeFalsy();
  });
});

describe("usage in Anthropic's form", () => {
  const counts = (input_tokens, output_tokens) => ({ input_tokens, output_tokens });

  it("adds a compaction, with its own cache, to the answer", () => {
    const iterations = [
      { type: "compaction", ...counts(1000, 35), cache_read_input_tokens: 9000 },
      { type: "message", ...counts(230, 10) },
    ];
    expect(
      readAnthropicUsage({ ...counts(230, 10), cache_creation_input_tokens: 70, iterations }),
    ).toEqual({
      inputTokens: 10_300,
      outputTokens: 45,
      cacheReadTokens: 9000,
      cacheWriteTokens: 70,
      compactionInputTokens: 10_000,
      compactionOutputTokens: 35,
    });
  });

  it("puts a declined attempt and its fallback down to their own models", () => {
    const iterations = [
      { type: "message", model: "first", ...counts(535, 7) },
      { type: "message", model: "second", ...counts(100, 64) },
      { type: "fallback_message", model: "second", ...counts(312, 200) },
    ];
    expect(readAnthropicUsage({ ...counts(412, 264), iterations })).toEqual({
      inputTokens: 947,
      outputTokens: 271,
      byModel: [
        { model: "second", inputTokens: 412, outputTokens: 264 },
        { model: "first", inputTokens: 535, outputTokens: 7 },
      ],
    });
  });

  it("takes a negative count for no usage", () => {
    expect(
      readAnthropicUsage({ ...counts(900, 1), cache_read_input_tokens: -800 }),
    ).toBeUndefined();
  });
});
