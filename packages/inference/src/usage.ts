import { z } from "zod";

export const Usage = z.object({ inputTokens: z.int(), outputTokens: z.int() });
export type Usage = z.infer<typeof Usage>;

const Count = z.int().min(0).max(100_000_000);

/** Budgets are charged with these, so counts that no request can have are taken as untold, and get estimated. */
export function believableUsage(input: unknown, output: unknown): Usage | undefined {
  const [inputTokens, outputTokens] = [Count.safeParse(input).data, Count.safeParse(output).data];
  if (inputTokens === undefined || outputTokens === undefined) return undefined;
  return inputTokens + outputTokens > 0 ? { inputTokens, outputTokens } : undefined;
}
