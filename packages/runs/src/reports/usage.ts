import type { Caller } from "@keelson/core-contracts";
import { toIso, toLocalDay } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { z } from "zod";
import { ModelAnswered } from "../events.js";
import { queryAllEvents } from "../reading/query-events.js";
import type { RunStores } from "../run.js";

/** Each model's price for a million tokens, in any one currency. */
export type Prices = Readonly<Record<string, { readonly input: number; readonly output: number }>>;

export const Grouping = z.enum(["key", "endUser", "model", "day"]);

export const UsageRow = z.object({
  key: z.string().optional(),
  endUser: z.string().optional(),
  model: z.string().optional(),
  day: z.string().optional(),
  requests: z.int(),
  inputTokens: z.int(),
  outputTokens: z.int(),
  spend: z.number().describe("At the prices that are configured now."),
  unpriced: z
    .int()
    .describe(
      "Requests that spend leaves out: their model has no price, or their provider told no usage.",
    ),
});
type UsageRow = z.infer<typeof UsageRow>;

interface UsageQuery {
  readonly by: readonly z.infer<typeof Grouping>[];
  readonly project?: string;
  readonly since?: number;
  readonly before?: number;
}

/** Adds up the requests through the gateway by group, the most expensive group first. */
export async function sumUsage(
  { database, journal }: RunStores,
  prices: Prices,
  caller: Caller,
  { by, ...filter }: UsageQuery,
): Promise<UsageRow[]> {
  const rows = new Map<string, UsageRow>();
  const query = { ...filter, types: [ModelAnswered.type] };
  for await (const event of queryAllEvents(journal, database, caller.grant, query)) {
    const {
      keyId: key,
      endUser,
      model = "",
      usage,
      outcome = "",
    } = payloadOf(ModelAnswered, event) ?? {};
    const day = by.includes("day") ? toLocalDay(toIso(event.time)) : undefined;
    if (!["answered", "cancelled", "broken"].includes(outcome)) continue;
    const group = Object.fromEntries(by.map((name) => [name, { key, endUser, model, day }[name]]));
    const row = rows.get(JSON.stringify(group)) ?? {
      ...group,
      requests: 0,
      inputTokens: 0,
      outputTokens: 0,
      spend: 0,
      unpriced: 0,
    };
    rows.set(JSON.stringify(group), row);
    const price = Object.hasOwn(prices, model) ? prices[model] : undefined;
    row.requests += 1;
    row.inputTokens += usage?.inputTokens ?? 0;
    row.outputTokens += usage?.outputTokens ?? 0;
    if (usage && price)
      row.spend += (usage.inputTokens * price.input + usage.outputTokens * price.output) / 1e6;
    else row.unpriced += 1;
  }
  return [...rows.values()].sort((a, b) => b.spend - a.spend || b.inputTokens - a.inputTokens);
}
