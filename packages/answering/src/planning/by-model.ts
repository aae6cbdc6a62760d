import { Instant, Name, toIso } from "@keelson/core-contracts";
import { reason } from "@keelson/inference";
import { z } from "zod";
import { type AskContext, tryModel } from "../asking/ask-context.js";
import { formatLocalTime } from "../evidence/quote.js";
import { GroupBy } from "../searching/count.js";
import type { EventKind, SearchPlan } from "./plan.js";

const MAX_SEARCHES = 8;
const MAX_KINDS = 200;

const Time = z
  .string()
  .refine((time) => Instant.safeParse(time).success, "must be an ISO date, or a time with a zone");
const words = z
  .string()
  .regex(/[^\s!-/:-@]/, "must have a word in it")
  .max(200);

/** The schema of a model's plan. A plan that names an app or a type that the project lacks is sent back for repair. */
const buildPlanSchema = (kinds: readonly EventKind[]) =>
  z.strictObject({
    want: z.enum(["list", "latest", "first", "count"]),
    groupBy: GroupBy.optional(),
    limit: z.int().min(1).max(50).optional(),
    searches: z
      .array(
        z
          .strictObject({
            app: z.enum([...new Set(kinds.map(({ app }) => app))]),
            type: z.enum([...new Set(kinds.map(({ type }) => type))]),
            since: Time,
            until: Time,
            words,
            phrase: words,
            session: Name,
            correlation: Name,
            fields: z.record(Name, z.union([z.string().max(200), z.number(), z.boolean()])),
          })
          .partial(),
      )
      .min(1)
      .max(MAX_SEARCHES),
  });

/**
 * Asks the model for a plan. Returns undefined if the model is unavailable, or finds that the
 * question is not about these events.
 */
export async function planByModel(
  asking: AskContext,
  kinds: readonly EventKind[],
): Promise<SearchPlan | undefined> {
  const { question, now, timeZone, signal } = asking;
  const planning = {
    name: "plan searches",
    instructions: [
      "The context lists the kinds of event that apps have reported. Propose one plan whose searches find the events that answer the objective, or none if it is not about them.",
      "An event must meet every control of a search, so set only those that the objective names.",
      `It is ${toIso(now)}, which the user's clock shows as ${formatLocalTime(now, timeZone)}.`,
    ].join(" "),
    proposal: buildPlanSchema(kinds),
  };
  const context = kinds
    .slice(0, MAX_KINDS)
    .map((kind) => ({ text: JSON.stringify(kind), origin: "external" as const }));
  const plans = await tryModel(asking, "plan", (model) =>
    reason(model, { function: planning, objective: question, context, signal }),
  );
  return plans?.[0];
}
