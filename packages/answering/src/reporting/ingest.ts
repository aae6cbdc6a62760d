import type { Caller } from "@keelson/core-contracts";
import { createPacer } from "@keelson/database";
import {
  deriveEventId,
  type EventDraft,
  getConflictingEventId,
  type JournalEvent,
  sealDraft,
} from "@keelson/event-store";
import { analyseMessages, lockProjects, type WriteContext, writeEvents } from "@keelson/memory";
import type { HistoryDeps } from "../deps.js";
import { historyFault } from "../faults.js";
import { addToHistory, buildEntries } from "../indexing/history-index.js";
import { listCitedIds } from "../indexing/labels.js";
import { type CheckedEvent, checkEvents, prefixEventIndex } from "./check-events.js";
import { draftEvent } from "./draft-event.js";
import { toJournalId } from "./reported-event.js";

type DraftedEvent = CheckedEvent & { readonly draft: EventDraft; readonly id: string };

/** Stores all of the events or none, and returns their outcomes in the same order. */
export async function ingestEvents(
  deps: HistoryDeps,
  caller: Caller,
  { events, project }: { events: readonly unknown[]; project: string },
) {
  const pace = createPacer();
  const entries: DraftedEvent[] = [];
  for (const [at, checked] of (await checkEvents(deps, caller, events)).entries()) {
    await pace();
    const draft = await draftEvent(caller, checked, project)
      .then(sealDraft)
      .catch((error) => Promise.reject(prefixEventIndex(at, events.length, error)));
    entries.push({ draft, id: deriveEventId(draft.project, draft.identity ?? ""), ...checked });
  }

  const index = analyseMessages(
    deps.memory.readAs(caller),
    entries.map(({ draft }) => draft),
  );

  const searchable = await buildEntries(deps, deps.database, await listUnstored(deps, entries));

  return deps.memory
    .writeAs(caller, async (to) => {
      await requireCited(to, entries);
      const results = await writeEvents({ ...to, index }, await linkCauses(to, entries), {
        areClean: true,
      });
      await pace();
      const times = new Map(
        results.flatMap(({ outcome, event }) =>
          outcome === "appended" ? [[event.id, event.time]] : [],
        ),
      );
      await addToHistory(
        to.tx,
        searchable.flatMap(({ tokens, row }) => {
          const time = times.get(row.event_id);
          return time === undefined ? [] : { tokens, row: { ...row, time } };
        }),
      );
      return {
        events: results.map(({ outcome, event }, at) => ({
          id: entries[at]?.given.id ?? "",
          keelsonid: event.id,
          outcome: outcome === "appended" ? ("stored" as const) : outcome,
        })),
      };
    })
    .catch((error) => {
      const at = entries.findLastIndex(({ id }) => id === getConflictingEventId(error));
      if (at < 0) throw error;
      const fault = error.reworded(error.message.replace(/^report \S+/, "The event"));
      throw prefixEventIndex(at, events.length, fault);
    });
}

/** The events that are new, with the fields that their index entries are built from. */
async function listUnstored({ journal, database }: HistoryDeps, entries: readonly DraftedEvent[]) {
  const drafts = new Map(entries.toReversed().map(({ id, draft }) => [id, draft]));
  const ids = [...new Set(entries.map(({ id }) => id))];
  const stored = await journal.stored(database, ids);
  return ids.flatMap((id) => {
    const { type, payload, project, sensitivity } = drafts.get(id) as EventDraft;
    const event = { id, type: type.type, typeVersion: type.version, payload, project, sensitivity };
    return stored.has(id) ? [] : (event as JournalEvent);
  });
}

/**
 * Throws unless each cited event is in the same batch, or is stored within the caller's scope. An
 * event that is sent again is not checked.
 */
async function requireCited(to: WriteContext, entries: readonly DraftedEvent[]) {
  const { journal, tx, caller } = to;
  const citations = entries.flatMap(({ id, draft: { project }, given, schema, data }, at) =>
    listCitedIds(schema, data).map((named) => ({
      at,
      by: id,
      named,
      project,
      id: toJournalId(project, given.source, named),
    })),
  );
  if (citations.length === 0) return;
  // Retention takes the same lock, so nothing expires as it is being cited.
  await lockProjects(
    to,
    entries.map(({ draft }) => draft.project),
  );

  const stored = await journal.find(
    tx,
    caller.grant,
    citations.map(({ id }) => id),
  );
  const retried = await journal.stored(
    tx,
    citations.map(({ by }) => by),
  );
  const inBatch = new Set(entries.map(({ id }) => id));
  const missing = citations.find(({ id, by, project }) => {
    const event = stored.get(id);
    const exists = event
      ? event.project === project && event.payload !== undefined
      : inBatch.has(id);
    return !retried.has(by) && (id === by || !exists);
  });
  if (!missing) return;
  const message = `It cites ${missing.named.slice(0, 200)}, which is no other event of its source, nor a keelsonid in its project.`;
  throw prefixEventIndex(missing.at, entries.length, historyFault("citation_not_found", message));
}

/**
 * Links each event to its cause. A cause that is not stored is not linked, but a search can still
 * find it as a label.
 */
async function linkCauses(
  { journal, tx, caller }: WriteContext,
  entries: readonly DraftedEvent[],
): Promise<EventDraft[]> {
  const causes = entries.map(({ draft, given: { source, causationid } }) =>
    causationid == null ? undefined : toJournalId(draft.project, source, causationid),
  );
  const named = causes.filter((id) => id !== undefined);
  const stored = await journal.find(tx, caller.grant, named);
  const projects = new Map([...stored].map(([id, { project }]) => [id, project]));
  return entries.map(({ id, draft }, at) => {
    const causeId = causes[at];
    const isKnown = causeId !== undefined && projects.get(causeId) === draft.project;
    projects.set(id, draft.project);
    return isKnown ? { causeId, ...draft } : draft;
  });
}
