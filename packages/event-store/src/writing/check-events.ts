import type { Reader } from "@keelson/database";
import { loadArchivedPayloads } from "../archive/segments.js";
import type { EventDraft, JournalEvent } from "../event.js";
import type { WriteDeps } from "../ports.js";
import { parseEventRow, selectEventsById } from "../storage/select-events.js";
import { planAppend } from "./plan-append.js";
import { prepareEvent } from "./prepare-event.js";

export async function checkEvents(
  { ids }: WriteDeps,
  reader: Reader,
  drafts: readonly EventDraft[],
): Promise<Map<string, JournalEvent>> {
  const batch = drafts.map((draft) => prepareEvent(draft, ids));
  const rows = await selectEventsById(
    reader,
    batch.map(({ id }) => id),
  );
  const stored = await loadArchivedPayloads(reader, rows);

  const counts = new Map<string, number>();
  for (const { id } of [...stored, ...batch]) counts.set(id, (counts.get(id) ?? 0) + 1);
  // Only a repeat can conflict, and neither its cause nor its place in its stream has a say in that.
  const repeats = batch.flatMap((event) =>
    counts.get(event.id) === 1 ? [] : { ...event, causeId: undefined },
  );
  const heads = new Map(
    repeats.map(({ stream, project }) => [
      stream,
      { stream, project, version: 0, hash: null, commit_order: 0 },
    ]),
  );
  planAppend(repeats, { heads, stored, commitOrder: 0, now: 0 });
  return new Map(stored.map((row) => [row.id, parseEventRow(row)]));
}
