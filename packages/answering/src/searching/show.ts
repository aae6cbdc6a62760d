import type { Caller } from "@keelson/core-contracts";
import { OWN_APP } from "@keelson/core-contracts/internal";
import { eventIdOf } from "@keelson/event-store/internal";
import type { HistoryDeps } from "../deps.js";
import { historyFault } from "../faults.js";
import { typesIn } from "../indexing/select-entries.js";
import { identityOf, type Report, reportIn } from "../reporting/report.js";
import { requireUnnarrowed } from "./criteria.js";

/** One event, by its id in the journal or the one that its app gave it. One that is out of scope was never there. */
export async function findReport(
  { journal, database }: HistoryDeps,
  caller: Caller,
  { id, project, source }: { id: string; project: string; source?: string },
): Promise<Report> {
  const { grant, onBehalfOf } = caller;
  const sources = source
    ? [source]
    : (await typesIn(database, grant)).map(({ app }) => `app://${app}`);
  const ids = [...new Set(sources)].map((one) => eventIdOf(project, identityOf(one, id)));
  const events = await journal.find(
    database,
    grant,
    /^evt_\w{1,100}$/.test(id) ? [id, ...ids] : ids,
  );
  const [report, other] = [...events.values()]
    .flatMap((event) => reportIn(event) ?? [])
    .filter(({ endUser }) => !onBehalfOf || endUser === onBehalfOf.endUser);

  if (!report)
    throw historyFault("event_not_found", `No event has the id ${id}, or it has been erased.`);
  if (other)
    throw historyFault(
      "event_not_found",
      `Several apps have an event with the id ${id}. Give its source.`,
    );
  if (report.app === OWN_APP) requireUnnarrowed(caller);
  return report;
}
