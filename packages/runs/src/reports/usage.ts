import type { Caller } from "@keelson/core-contracts";
import { toIso, toLocalDay } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { addTokenCounts, buildTokenCounts, TokenCounts } from "@keelson/inference";
import { z } from "zod";
import { ModelAnswered, UsageKept } from "../events.js";
import { queryAllEvents } from "../reading/query-events.js";
import type { RunStores } from "../run.js";
import { USAGE_TYPES } from "./keep-usage.js";
import { type Prices, priceTokens, removeModelDate } from "./prices.js";

export const Grouping = z.enum(["key", "endUser", "model", "day"]);

export const UsageRow = z.object({
  key: z.string().optional(),
  endUser: z.string().optional(),
  model: z.string().optional(),
  day: z.string().optional(),
  requests: z.int(),
  ...TokenCounts.shape,
  spend: z.number().describe("At the prices that are configured now."),
  unpriced: z
    .int()
    .describe(
      "Requests that spend leaves out: their model has no price, or their provider told no usage.",
    ),
  estimated: z
    .int()
    .optional()
    .describe("Requests whose spend rests on a price or a count that had to be assumed."),
});
type UsageRow = z.infer<typeof UsageRow>;

interface UsageQuery {
  readonly by: readonly z.infer<typeof Grouping>[];
  readonly project?: string;
  readonly since?: number;
  readonly before?: number;
}

/** What one model did for a request. `spend` is undefined if it cannot be priced. */
interface Charge {
  readonly model: string;
  readonly counts?: TokenCounts;
  readonly spend?: number;
  readonly isEstimate?: boolean;
}

/** Prices a request, model by model. There is no charge if no provider worked on it. */
function listCharges(prices: Prices, request: UsageKept): Charge[] {
  const { outcome, route, usage, usageSource, model: asked = "", responseModel } = request;
  if (!["answered", "cancelled", "broken"].includes(outcome) || route === undefined) return [];
  if (!usage) return [{ model: asked }];

  const isAsked = (model: string) => model === asked || removeModelDate(model) === asked;
  const others = usage.byModel?.filter(({ model }) => !isAsked(model)) ?? [];
  const ofOthers = addTokenCounts(others);
  const rest = buildTokenCounts((kind) => (usage[kind] ?? 0) - (ofOthers[kind] ?? 0));
  const isOthers = others.some(({ model }) => model === responseModel);
  const names = responseModel && !isOthers ? [asked, responseModel] : [asked];

  function charge(model: string, pricedAs: readonly string[], counts: TokenCounts): Charge {
    const priced = priceTokens(prices, pricedAs, counts);
    const isUnsure = usageSource !== "provider" || usage?.hasOtherRates;
    return {
      model,
      counts,
      spend: priced?.spend,
      isEstimate: priced && (priced.isEstimate || isUnsure),
    };
  }
  return [
    ...(rest.inputTokens + rest.outputTokens > 0 ? [charge(asked, names, rest)] : []),
    ...others.map(({ model, ...counts }) => charge(model, [model], counts)),
  ];
}

/** Adds one request to a row, which takes these of its charges. */
function addRequest(row: UsageRow, charges: readonly Charge[]): void {
  row.requests += 1;
  Object.assign(row, addTokenCounts([row, ...charges.map(({ counts }) => counts)]));
  for (const { spend = 0 } of charges) row.spend += spend;
  if (charges.some(({ spend }) => spend === undefined)) row.unpriced += 1;
  if (charges.some(({ isEstimate }) => isEstimate)) row.estimated = (row.estimated ?? 0) + 1;
}

/** Adds up the requests to models by group, the most expensive group first. */
export async function sumUsage(
  { database, journal }: RunStores,
  prices: Prices,
  caller: Caller,
  { by, ...filter }: UsageQuery,
): Promise<UsageRow[]> {
  const rows = new Map<string, UsageRow>();
  const query = { ...filter, types: USAGE_TYPES };
  for await (const event of queryAllEvents(journal, database, caller.grant, query)) {
    const answered = payloadOf(ModelAnswered, event);
    const request = answered ?? payloadOf(UsageKept, event);
    if (!request) continue;
    const [key, endUser] = [request.keyId, answered?.endUser];
    const day = by.includes("day") ? toLocalDay(toIso(event.time)) : undefined;
    const shares = new Map<UsageRow, Charge[]>();
    for (const charge of listCharges(prices, request)) {
      const labels = { key, endUser, model: charge.model, day };
      const group = Object.fromEntries(by.map((name) => [name, labels[name]]));
      const row = rows.get(JSON.stringify(group)) ?? { ...group, ...EMPTY_ROW };
      rows.set(JSON.stringify(group), row);
      shares.set(row, [...(shares.get(row) ?? []), charge]);
    }
    for (const [row, charges] of shares) addRequest(row, charges);
  }
  return [...rows.values()]
    .map((row) => ({ ...row, spend: Number(row.spend.toPrecision(12)) }))
    .sort((a, b) => b.spend - a.spend || b.inputTokens - a.inputTokens);
}

const EMPTY_ROW = { requests: 0, inputTokens: 0, outputTokens: 0, spend: 0, unpriced: 0 };
