import { defineEvent, FULL_GRANT, SYSTEM_PROJECT, toIso } from "@keelson/core-contracts";
import { draft, type EventDraft, payloadOf } from "@keelson/event-store";
import { listToolUses } from "@keelson/runs";
import { z } from "zod";
import type { DiagnosticsDeps } from "../deps.js";
import { MIN_CASES } from "../findings/finding.js";
import { getLastDay } from "../last-day.js";
import {
  buildForecast,
  type DailyReading,
  type Forecast,
  fitTrend,
  Quantity,
  Trend,
} from "./forecast.js";

/** The event that holds one day's readings. Register it with the journal. */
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

async function readSeries({ journal, database }: DiagnosticsDeps, now: number) {
  const { items } = await journal.query(database, FULL_GRANT, {
    stream: STREAM,
    before: getLastDay(now).before,
    order: "newest",
    limit: 30,
  });
  return (of: Quantity): DailyReading[] =>
    items.toReversed().flatMap((event) => {
      const point = payloadOf(DayRead, event)?.[of];
      return point ? { at: event.time, ...point } : [];
    });
}

/** Builds today's reading as an event, for the caller to append. The journal accepts one a day. */
export async function readingFor(deps: DiagnosticsDeps): Promise<EventDraft> {
  const at = (deps.now ?? Date.now)();
  const series = await readSeries(deps, at);
  const uses = await listToolUses(deps, getLastDay(at));
  const values = {
    disk: (await deps.disk?.())?.bytes,
    budget: await deps.fullestBudget?.(),
    error_rate:
      uses.length >= MIN_CASES
        ? uses.filter(({ isError }) => isError).length / uses.length
        : undefined,
  };
  const payload = Quantity.options.flatMap((of) => {
    const value = values[of];
    return value === undefined
      ? []
      : [[of, { value, trend: fitTrend([...series(of), { at, value }]) }]];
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

/** Forecasts disk use, the fullest budget and the tools' error rate from the journal's readings. */
export async function forecasts(deps: DiagnosticsDeps): Promise<Forecast[]> {
  const now = (deps.now ?? Date.now)();
  const series = await readSeries(deps, now);
  const { bytes = 0, free } = (await deps.disk?.()) ?? {};
  const ceilings = {
    disk: free === undefined ? undefined : bytes + free,
    budget: 1,
    error_rate: undefined,
  };
  return Quantity.options.map((of) => buildForecast(of, series(of), now, ceilings[of]));
}
