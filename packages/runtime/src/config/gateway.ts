import { Name } from "@keelson/core-contracts";
import type { ProxySettings } from "@keelson/model-proxy";
import type { BudgetLimits, Prices } from "@keelson/runs";
import { z } from "zod";
import { HttpUrl, Seconds, Variable } from "./endpoint.js";

export interface GatewayConfig extends ProxySettings {
  /** Where each held call is posted. A `secret` function is called at each delivery. */
  readonly webhook?: { readonly url: string; readonly secret: string | (() => string) };
}

export const GatewaySection = z
  .strictObject({
    deniedText: z.string().min(1).optional(),
    heldText: z.string().min(1).optional(),
    journal: z.enum(["full", "metadata"]).optional(),
    reuseSeconds: Seconds.optional(),
    webhook: z.strictObject({ url: HttpUrl, secretEnv: Variable }).optional(),
  })
  .refine(({ journal, reuseSeconds }) => journal !== "metadata" || !reuseSeconds, {
    path: ["reuseSeconds"],
    error: "stores replies, so it cannot go with journal: metadata",
  });

const tokens = z.int().min(0);

export const BudgetsSection = z
  .strictObject({
    perKey: tokens,
    keys: z
      .record(z.string(), tokens)
      .refine(
        (keys) => Object.keys(keys).every((id) => id.startsWith("key_")),
        "must go by ids, as keelson key list shows them",
      ),
    perEndUser: tokens,
    unattended: tokens,
    extraction: tokens,
    perRun: tokens,
    hours: z.number().positive().max(8784),
  })
  .partial() satisfies z.ZodType<BudgetLimits>;

const price = z.number().min(0);

export const PricesSection = z.record(
  Name,
  z.strictObject({
    input: price,
    output: price,
    cacheRead: price.optional(),
    cacheWrite: price.optional(),
    cacheWrite1h: price.optional(),
    reasoning: price.optional(),
  }),
) satisfies z.ZodType<Prices>;
