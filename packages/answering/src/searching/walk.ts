import { setImmediate } from "node:timers/promises";
import { OWN_APP, type Page, runWithTimeLimit } from "@keelson/core-contracts";
import type { EventWithCursor } from "@keelson/event-store";
import type { HistoryDeps } from "../deps.js";
import { Reported } from "../events.js";
import { historyFault } from "../faults.js";
import { buildLabels, listSearchableFields } from "../indexing/labels.js";
import { type Paging, selectEntries } from "../indexing/select-entries.js";
import { type ReportedEvent, toReportedEvent } from "../reporting/reported-event.js";
import type { SearchCriteria } from "./criteria.js";

export interface EventMatch {
  readonly report: ReportedEvent;
  readonly cursor: string;
}

const PAGE = 200;
const PAGE_MS = 2000;

/** Whether the index alone tells what matches. */
export const isIndexed = ({ isOwn, tests }: SearchCriteria) => !isOwn && tests.length === 0;

/** Yields the matches in each page of candidates, with that page's cursor. Other work can run between pages. */
export async function* walkMatches(
  deps: HistoryDeps,
  criteria: SearchCriteria,
  paging: Paging,
): AsyncGenerator<Page<EventMatch> & { read: number }> {
  const limit = isIndexed(criteria) ? paging.limit : PAGE;
  for (
    let cursor: string | null | undefined = paging.cursor;
    cursor !== null;
    await setImmediate()
  ) {
    const page: Page<EventWithCursor> = await readCandidates(deps, criteria, {
      ...paging,
      limit,
      cursor,
    });
    cursor = page.cursor;
    yield {
      items: await filterMatches(deps, criteria, page.items, !criteria.isOwn),
      cursor,
      read: page.items.length,
    };
  }
}

async function readCandidates(
  { database, journal }: HistoryDeps,
  criteria: SearchCriteria,
  paging: Paging,
): Promise<Page<EventWithCursor>> {
  const { project, sensitivity, since, before, filter } = criteria;
  const scope = { projects: [project], sensitivity };
  if (criteria.isOwn) {
    const { type, family, correlation: correlationId, cause: causeId } = filter;
    const inFamily = journal.events.flatMap((one) =>
      one.type.startsWith(`${family}.`) ? one.type : [],
    );
    const types = type ? [type] : family ? inFamily : undefined;
    return journal.queryPlaced(database, scope, {
      project,
      since,
      before,
      types,
      without: Reported.type,
      correlationId,
      causeId,
      ...paging,
    });
  }
  const { items, cursor } = await selectEntries(database, criteria, paging);
  const ids = items.map(({ id }) => id);
  const events = await journal.find(database, scope, ids);
  return {
    items: items.flatMap(({ id, cursor }) => {
      const event = events.get(id);
      return event ? { event, cursor } : [];
    }),
    cursor,
  };
}

/** Set `haveLabels` for events that came from the index, which has already checked their labels. */
export async function filterMatches(
  { schemas, database }: HistoryDeps,
  criteria: SearchCriteria,
  events: readonly EventWithCursor[],
  haveLabels: boolean,
): Promise<EventMatch[]> {
  const { isOwn, labels, tests, onlyShared, since = -Infinity, before = Infinity } = criteria;
  const hasWords = labels.some((name) => name.startsWith("word "));
  const found: (EventMatch & { values: string[] })[] = [];
  for (const { event, cursor } of events) {
    const report = toReportedEvent(event);
    if (!report || (report.app === OWN_APP) !== isOwn) continue;
    if (event.time < since || event.time >= before || (onlyShared && report.endUser !== undefined))
      continue;
    const schema = isOwn ? undefined : await schemas.find(database, report);
    if (!haveLabels) {
      const own = buildLabels(report, schema, hasWords ? undefined : () => []);
      if (!labels.every((name) => own.has(name))) continue;
    }
    const fields = tests.length > 0 ? listSearchableFields(schema, report.data) : [];
    found.push({
      report,
      cursor,
      values: [`${report.attributes.subject ?? ""}`, ...fields.map(([, value]) => value)],
    });
  }
  if (tests.length === 0 || found.length === 0) return found;

  const late = () =>
    historyFault(
      "search_too_slow",
      "The pattern is too slow on these events. Simplify it, or narrow the search.",
    );
  return runWithTimeLimit(
    PAGE_MS,
    () => found.filter(({ values }) => tests.every((test) => values.some(test))),
    late,
  );
}
