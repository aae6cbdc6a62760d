import { z } from "zod";

/** The tokens that a request took. */
export const Usage = z.object({ inputTokens: z.int(), outputTokens: z.int() });
export type Usage = z.infer<typeof Usage>;

const Count = z.int().min(0).max(100_000_000);

/**
 * Validates a provider's token counts. Budgets are charged with them, so impossible counts are
 * treated as missing, and the caller estimates instead.
 */
export function parseUsage(input: unknown, output: unknown): Usage | undefined {
  const [inputTokens, outputTokens] = [Count.safeParse(input).data, Count.safeParse(output).data];
  if (inputTokens === undefined || outputTokens === undefined) return undefined;
  return inputTokens + outputTokens > 0 ? { inputTokens, outputTokens } : undefined;
}
