import { allows, isWithinCeiling, type Scope } from "@keelson/core-contracts";
import type { JournalEvent } from "../event.js";
import type { Journal } from "../journal.js";
import type { EventQuery } from "../reading/query.js";

const isInScope = ({ project, sensitivity }: JournalEvent, scope: Scope) =>
  allows(scope.projects, project) && isWithinCeiling(scope.sensitivity, sensitivity);

/** A kept event has no digest, and no place to page from. */
const isPlain = ({ cursor, digest, ancestorsOf, descendantsOf, without }: EventQuery) =>
  !(cursor ?? digest ?? ancestorsOf ?? descendantsOf ?? without);

const matchesQuery = (event: JournalEvent, query: EventQuery) =>
  (["project", "stream", "correlationId", "causeId"] as const).every(
    (field) => (query[field] ?? event[field]) === event[field],
  ) &&
  (query.types?.includes(event.type) ?? true) &&
  (query.actors?.includes(event.actor) ?? true) &&
  event.time >= (query.since ?? -Infinity) &&
  event.time < (query.before ?? Infinity);

/**
 * A journal whose `find`, `stored` and first page of `query` also see the events that wait to be
 * written. Each lists those first, or it would miss one that moves to the store meanwhile.
 */
export function overlayJournal(journal: Journal, listKept: () => JournalEvent[]): Journal {
  return {
    ...journal,

    async stored(reader, ids) {
      const kept = listKept();
      const stored = await journal.stored(reader, ids);
      const wanted = new Set(kept.length > 0 ? ids : []);
      for (const { id } of kept) if (wanted.has(id)) stored.add(id);
      return stored;
    },

    async find(reader, scope, ids) {
      const wanted = new Set(ids);
      const kept = listKept().filter((event) => wanted.has(event.id) && isInScope(event, scope));
      const found = await journal.find(reader, scope, ids);
      for (const event of kept) if (!found.has(event.id)) found.set(event.id, event);
      return found;
    },

    async query(reader, scope, query) {
      const kept = (isPlain(query) ? listKept() : []).filter(
        (event) => isInScope(event, scope) && matchesQuery(event, query),
      );
      const page = await journal.query(reader, scope, query);
      if (kept.length === 0) return page;
      const ids = kept.map(({ id }) => id);
      const stored = await journal.stored(reader, ids);
      // One may have been stored since the page was read.
      const { items, cursor } = stored.size > 0 ? await journal.query(reader, scope, query) : page;
      const shown = new Set([...stored, ...items.map(({ id }) => id)]);
      const fresh = kept.filter(({ id }) => !shown.has(id) && shown.add(id));
      if (query.order === "newest") return { items: [...fresh.reverse(), ...items], cursor };
      return { items: cursor ? items : [...items, ...fresh], cursor };
    },
  };
}
