import { FULL_GRANT, type Scope } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { EventQuery, Journal, JournalEvent } from "@keelson/event-store";

/** Every page of a query, each read only when it is reached. */
export async function* eventsMatching(
  journal: Pick<Journal, "query">,
  reader: Reader,
  scope: Scope,
  query: Omit<EventQuery, "cursor">,
): AsyncGenerator<JournalEvent> {
  let cursor: string | undefined;
  do {
    const page = await journal.query(reader, scope, { limit: 1000, ...query, cursor });
    yield* page.items;
    cursor = page.cursor ?? undefined;
  } while (cursor);
}

/** All of a run's events in their order, past every ceiling. */
export async function eventsOfRun(journal: Journal, reader: Reader, id: string) {
  const events: JournalEvent[] = [];
  for await (const event of journal.readStream(reader, FULL_GRANT, id)) events.push(event);
  return events;
}
