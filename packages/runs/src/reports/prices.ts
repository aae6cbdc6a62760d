import type { TokenCounts } from "@keelson/inference";

/** A model's prices for a million tokens. */
interface Price {
  readonly input: number;
  readonly output: number;
  readonly cacheRead?: number;
  /** For a cache entry of five minutes, or of the provider's only length. */
  readonly cacheWrite?: number;
  readonly cacheWrite1h?: number;
  /** By default, the price of output. */
  readonly reasoning?: number;
}

/** Each model's prices for a million tokens, in any one currency. */
export type Prices = Readonly<Record<string, Price>>;

/** What most of Anthropic's and OpenAI's models charge for their cache, as multiples of the price of input. */
const USUAL_MULTIPLES = { cacheRead: 0.1, cacheWrite: 1.25, cacheWrite1h: 2 } as const;

/** The alias of a dated snapshot, such as `gpt-5-mini` for `gpt-5-mini-2025-08-07`. */
export const removeModelDate = (model: string) => model.replace(/[-@]20\d\d-?\d\d-?\d\d$/, "");

/**
 * Prices tokens by the first of a model's names that has a price, or else by an alias. It is an
 * estimate if a price had to be assumed: a snapshot need not cost what its alias does.
 */
export function priceTokens(
  prices: Prices,
  names: readonly string[],
  counts: TokenCounts,
): { spend: number; isEstimate: boolean } | undefined {
  const name = [...names, ...names.map(removeModelDate)].find((one) => Object.hasOwn(prices, one));
  const price = name === undefined ? undefined : prices[name];
  if (name === undefined || !price) return undefined;

  const { inputTokens, outputTokens, cacheReadTokens = 0, reasoningTokens = 0 } = counts;
  const { cacheWriteTokens = 0, cacheWrite1hTokens = 0 } = counts;
  const cached = [
    ["cacheRead", cacheReadTokens],
    ["cacheWrite", cacheWriteTokens - cacheWrite1hTokens],
    ["cacheWrite1h", cacheWrite1hTokens],
  ] as const;
  const total = cached.reduce(
    (sum, [kind, tokens]) => sum + tokens * (price[kind] ?? price.input * USUAL_MULTIPLES[kind]),
    (inputTokens - cacheReadTokens - cacheWriteTokens) * price.input +
      (outputTokens - reasoningTokens) * price.output +
      reasoningTokens * (price.reasoning ?? price.output),
  );
  const isAssumed =
    price.input > 0 && cached.some(([kind, tokens]) => tokens > 0 && price[kind] === undefined);
  return { spend: total / 1e6, isEstimate: isAssumed || !names.includes(name) };
}
