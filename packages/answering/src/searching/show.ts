import { type Caller, OWN_APP } from "@keelson/core-contracts";
import { deriveEventId } from "@keelson/event-store";
import type { HistoryDeps } from "../deps.js";
import { historyFault } from "../faults.js";
import { listEventTypes } from "../indexing/select-entries.js";
import {
  type ReportedEvent,
  toEventIdentity,
  toReportedEvent,
} from "../reporting/reported-event.js";
import { requireOwnEventsAccess } from "./criteria.js";

/**
 * Finds one event by its id in the journal, or by the id that its app gave it. An event that is out
 * of scope is reported as not found.
 */
export async function requireReportedEvent(
  { journal, database }: HistoryDeps,
  caller: Caller,
  { id, project, source }: { id: string; project: string; source?: string },
): Promise<ReportedEvent> {
  const { grant, onBehalfOf } = caller;
  const sources = source
    ? [source]
    : (await listEventTypes(database, grant)).map(({ app }) => `app://${app}`);
  const ids = [...new Set(sources)].map((one) => deriveEventId(project, toEventIdentity(one, id)));
  const events = await journal.find(
    database,
    grant,
    /^evt_\w{1,100}$/.test(id) ? [id, ...ids] : ids,
  );
  const [report, other] = [...events.values()]
    .flatMap((event) => toReportedEvent(event) ?? [])
    .filter(({ endUser }) => !onBehalfOf || endUser === onBehalfOf.endUser);

  if (!report)
    throw historyFault("event_not_found", `No event has the id ${id}, or it has been erased.`);
  if (other)
    throw historyFault(
      "event_not_found",
      `Several apps have an event with the id ${id}. Give its source.`,
    );
  if (report.app === OWN_APP) requireOwnEventsAccess(caller);
  return report;
}
