import { Name, toIso, toWallClock } from "@keelson/core-contracts";
import { z } from "zod";
import { flattenFields } from "../apps/fields.js";
import type { HistoryDeps } from "../deps.js";
import { countEntries } from "../indexing/select-entries.js";
import type { ReportedEvent } from "../reporting/reported-event.js";
import type { SearchCriteria } from "./criteria.js";
import { isIndexed, walkMatches } from "./walk.js";

const MAX_MS = 10_000;
const MAX_GROUPS = 1000;

export const GroupBy = Name.regex(
  /^(app|type|day|hour|session|subject|endUser|data\..+)$/,
  "must be app, type, day, hour, session, subject, endUser or data.FIELD",
);

export const EventCounts = z.object({
  count: z.int(),
  groups: z
    .array(z.object({ value: z.string().nullable(), count: z.int() }))
    .optional()
    .describe(`Times in order, and other values by count. At most ${MAX_GROUPS}.`),
  otherGroups: z.int().optional().describe("How many more groups there are."),
  partial: z
    .boolean()
    .describe("Not every candidate could be read in time, so the counts are lower bounds."),
});
export type EventCounts = z.infer<typeof EventCounts>;

/** Counts in the database when the index has all that is needed, and otherwise by reading each candidate. */
export async function countEvents(
  deps: HistoryDeps,
  criteria: SearchCriteria,
  by?: string,
  signal?: AbortSignal,
): Promise<EventCounts> {
  const isTime = by === "day" || by === "hour";
  const groups = new Map<string | null, number>();
  let [total, partial] = [0, false];
  const { timeZone } = criteria.filter;
  function add(values: Iterable<string | null>, events: number) {
    total += events;
    for (const value of values) groups.set(value, (groups.get(value) ?? 0) + events);
  }

  if (isIndexed(criteria) && (isTime || by === undefined || by === "app" || by === "type")) {
    const counted = await countEntries(deps.database, criteria, isTime ? "time" : by);
    for (const { value, count } of counted)
      add([isTime ? formatTimeGroup(Number(value), by, timeZone) : `${value}`], count);
  } else {
    const deadline = performance.now() + MAX_MS;
    const pages = walkMatches(deps, criteria, { order: "newest", limit: 500 });
    for await (const { items, cursor } of pages) {
      for (const { report } of items) add(by ? listGroupValues(report, by, timeZone) : [], 1);
      signal?.throwIfAborted();
      partial = cursor !== null && performance.now() > deadline;
      if (partial) break;
    }
  }

  const sorted = [...groups]
    .map(([value, events]) => ({ value, count: events }))
    .sort((a, b) => (isTime ? 0 : b.count - a.count) || (`${a.value}` < `${b.value}` ? -1 : 1));
  const otherGroups = sorted.length > MAX_GROUPS ? sorted.length - MAX_GROUPS : undefined;
  return {
    count: total,
    groups: by ? sorted.slice(0, MAX_GROUPS) : undefined,
    otherGroups,
    partial,
  };
}

function formatTimeGroup(time: number, by: "day" | "hour", timeZone?: string): string {
  const shown = toIso(toWallClock(time, timeZone));
  return by === "day" ? shown.slice(0, 10) : `${shown.slice(0, 13)}:00`;
}

/** An event whose field is a list counts in the group of each value. */
function listGroupValues(
  report: ReportedEvent,
  by: string,
  timeZone?: string,
): Iterable<string | null> {
  if (by === "day" || by === "hour") return [formatTimeGroup(report.event.time, by, timeZone)];
  if (by === "app" || by === "type" || by === "session" || by === "endUser")
    return [report[by] ?? null];
  if (by === "subject") return [(report.attributes.subject as string | undefined) ?? null];
  const values = flattenFields(report.data).flatMap(([path, value]) =>
    `data.${path}` === by ? value : [],
  );
  return values.length > 0 ? new Set(values) : [null];
}
