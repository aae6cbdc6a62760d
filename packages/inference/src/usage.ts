import { z } from "zod";

const part = (meaning: string) => z.int().optional().describe(meaning);

/** The two totals hold every token once. Each other count is a part of one of them, and is left out if it is zero. */
export const TokenCounts = z.object({
  inputTokens: z.int(),
  outputTokens: z.int(),
  cacheReadTokens: part("Input tokens that were read from the provider's cache."),
  cacheWriteTokens: part("Input tokens that were written to it."),
  cacheWrite1hTokens: part("Of those written, the ones that it keeps for an hour."),
  reasoningTokens: part("Output tokens with which the model reasoned."),
  compactionInputTokens: part("Input tokens of the provider's compaction of the conversation."),
  compactionOutputTokens: part("Output tokens of that compaction."),
});
export type TokenCounts = z.infer<typeof TokenCounts>;

/** The tokens that a request took. */
export const Usage = TokenCounts.extend({
  /** The shares of these counts that the provider put down to a model by name, such as an advisor or a fallback. */
  byModel: z.array(TokenCounts.extend({ model: z.string() })).optional(),
  /** Some of it is not billed at the model's usual rates, as with a priority tier, audio or a hosted search. */
  hasOtherRates: z.boolean().optional(),
});
export type Usage = z.infer<typeof Usage>;

const KINDS = TokenCounts.keyof().options;
type Kind = keyof TokenCounts;

/** Builds counts from the count of each kind. */
export function buildTokenCounts(count: (kind: Kind) => number): TokenCounts {
  const counts: TokenCounts = { inputTokens: 0, outputTokens: 0 };
  for (const kind of KINDS) if (count(kind) > 0) counts[kind] = count(kind);
  return counts;
}

/** Adds up each kind of token. */
export const addTokenCounts = (all: readonly (TokenCounts | undefined)[]) =>
  buildTokenCounts((kind) => all.reduce((sum, one) => sum + (one?.[kind] ?? 0), 0));

const Count = z.int().min(0).max(100_000_000);

/** A count, or zero if it is missing or impossible. */
export const readCount = (given: unknown) => Count.safeParse(given).data ?? 0;

/**
 * Validates a provider's token counts. Budgets are charged with them, so impossible totals are
 * treated as missing, and the caller estimates instead. No part may exceed what it is a part of.
 */
export function parseUsage(
  given: (Partial<Record<Kind, unknown>> & Omit<Usage, Kind>) | undefined,
): Usage | undefined {
  const input = Count.safeParse(given?.inputTokens).data;
  const output = Count.safeParse(given?.outputTokens).data;
  if (!given || input === undefined || output === undefined || input + output === 0)
    return undefined;

  const limit = (kind: Kind, whole: number) => Math.min(readCount(given[kind]), whole);
  const cacheReadTokens = limit("cacheReadTokens", input);
  const cacheWriteTokens = limit("cacheWriteTokens", input - cacheReadTokens);
  const counts: Record<Kind, number> = {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: limit("cacheWrite1hTokens", cacheWriteTokens),
    reasoningTokens: limit("reasoningTokens", output),
    compactionInputTokens: limit("compactionInputTokens", input),
    compactionOutputTokens: limit("compactionOutputTokens", output),
  };
  const { byModel = [], hasOtherRates } = given;
  return {
    ...buildTokenCounts((kind) => counts[kind]),
    ...(byModel.length > 0 && { byModel }),
    ...(hasOtherRates && { hasOtherRates }),
  };
}
