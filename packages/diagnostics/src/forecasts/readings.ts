import { defineEvent, FULL_GRANT, SYSTEM_PROJECT, toIso } from "@keelson/core-contracts";
import { draft, type EventDraft, payloadOf } from "@keelson/event-store";
import { toolUses } from "@keelson/execution";
import { z } from "zod";
import { DAY_MS, type DiagnosticsDeps } from "../deps.js";
import { MIN_CASES } from "../findings/finding.js";
import { type Forecast, forecastOf, type Point, Quantity, Trend, trendOf } from "./forecast.js";

export const DayRead = defineEvent({
  type: "diagnostics.day_read",
  summary:
    "The store's size, the fullest budget and the tools' error rate on one day, each with the forecast made then.",
  producers: ["runtime"],
  consumers: ["diagnostics"],
  payload: z.partialRecord(
    Quantity,
    z.strictObject({ value: z.number(), trend: Trend.optional() }),
  ),
});

const STREAM = "readings";

async function seriesOf({ journal, database }: DiagnosticsDeps) {
  const { items } = await journal.query(database, FULL_GRANT, {
    stream: STREAM,
    order: "newest",
    limit: 30,
  });
  return (of: Quantity): Point[] =>
    items.toReversed().flatMap((event) => {
      const point = payloadOf(DayRead, event)?.[of];
      return point ? { at: event.time, ...point } : [];
    });
}

/** Today's reading, for someone else to journal. A day has only one. */
export async function readingFor(deps: DiagnosticsDeps): Promise<EventDraft> {
  const [at, series] = [deps.now(), await seriesOf(deps)];
  const uses = await toolUses(deps, { since: at - DAY_MS });
  const values = {
    disk: (await deps.disk()).bytes,
    budget: await deps.fullestBudget(),
    error_rate:
      uses.length >= MIN_CASES
        ? uses.filter(({ isError }) => isError).length / uses.length
        : undefined,
  };
  const payload = Quantity.options.flatMap((of) => {
    const value = values[of];
    return value === undefined
      ? []
      : [[of, { value, trend: trendOf([...series(of), { at, value }]) }]];
  });
  const envelope = {
    project: SYSTEM_PROJECT,
    stream: STREAM,
    actor: "keelson",
    origin: "agent",
    time: at,
  } as const;
  return draft(DayRead, Object.fromEntries(payload), {
    ...envelope,
    identity: `reading of ${toIso(at).slice(0, 10)}`,
  });
}

export async function forecasts(deps: DiagnosticsDeps): Promise<Forecast[]> {
  const [series, { bytes, free }] = [await seriesOf(deps), await deps.disk()];
  const ceilings = {
    disk: free === undefined ? undefined : bytes + free,
    budget: 1,
    error_rate: undefined,
  };
  return Quantity.options.map((of) => forecastOf(of, series(of), deps.now(), ceilings[of]));
}
