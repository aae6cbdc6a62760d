import { z } from "zod";

/** One problem, with the evidence for it and advice on what to do. */
export const Finding = z.object({
  area: z.enum(["tools", "routes", "queue", "policy", "promotion"]),
  code: z.enum([
    "tool_failing",
    "route_failing",
    "route_slow",
    "queue_growing",
    "rule_holds_too_much",
    "rolled_back",
  ]),
  subject: z
    .string()
    .describe(
      "The tool, the route, the kind of job or the rule. It has one finding, however often it went wrong.",
    ),
  message: z.string(),
  advice: z.string(),
  evidence: z.object({
    count: z.int().describe("How many went wrong."),
    of: z.int(),
    examples: z.array(z.string()).describe("The ids of the latest few runs or jobs."),
  }),
  candidate: z
    .object({ name: z.enum(["models", "providers"]), order: z.array(z.string()) })
    .optional()
    .describe("An order of routes that could be proposed for it."),
});
export type Finding = z.infer<typeof Finding>;

/** The fewest cases that can support a finding. */
export const MIN_CASES = 10;
const MAX_EXAMPLES = 3;

export const buildEvidence = (ids: readonly string[], of: number) => ({
  count: ids.length,
  of,
  examples: [...new Set(ids)].slice(0, MAX_EXAMPLES),
});

export function groupSorted<Item>(
  items: readonly Item[],
  getKey: (item: Item) => string,
): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = getKey(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1));
}
