import { type EventType, maskContent, sealContent } from "@keelson/core-contracts";
import type { TextRedaction, Transaction } from "@keelson/database";
import {
  buildDamagedFault,
  loadArchivedPayloads,
  lockArchive,
  pruneSegments,
} from "../archive/segments.js";
import { draft, type EventDraft } from "../event.js";
import { findEventType } from "../find-event-type.js";
import type { WriteDeps } from "../ports.js";
import { toFilingColumns } from "../storage/filing-columns.js";
import { toPayloadColumns } from "../storage/payload-columns.js";
import { parseEventRow, selectEventsById } from "../storage/select-events.js";
import type { Tables } from "../storage/tables.js";
import { appendEvents } from "./append.js";
import { buildErasureEnvelope, PayloadReplaced } from "./erasure-events.js";

/**
 * Redacts text in payloads. An event keeps its id and its place, and is read with the new payload.
 * The event's own digest then matches nothing, so a `PayloadReplaced` event records the new digest.
 */
export async function redactText(
  deps: WriteDeps,
  types: readonly EventType[],
  tx: Transaction,
  { ids, selectMask, reason, actor }: TextRedaction,
): Promise<string[]> {
  await lockArchive(tx);
  const records: EventDraft[] = [];
  const left: { segment: string | null }[] = [];
  const rows = await loadArchivedPayloads(tx, await selectEventsById(tx, ids));

  for (const row of rows.sort((a, b) => a.seq - b.seq)) {
    const event = parseEventRow(row);
    if (event.payload === undefined && row.segment !== null) throw buildDamagedFault(row.segment);
    const mask = event.payload === undefined ? undefined : selectMask(row.id);
    const masked = mask && maskContent(findEventType(types, event)?.payload, event.payload, mask);
    if (masked === undefined) continue;

    const { digest, ...content } = sealContent(masked);
    const payloads = tx.tables<Tables>().updateTable("event_payloads");
    await payloads
      .set({ ...toPayloadColumns(content), ...toFilingColumns(masked), segment: null })
      .where("event_id", "=", row.id)
      .execute();
    left.push({ segment: row.segment });
    records.push(draft(PayloadReplaced, { reason, digest }, buildErasureEnvelope(row, actor)));
  }
  await pruneSegments(tx, left);
  await appendEvents(deps, tx, records);
  return records.flatMap(({ causeId }) => causeId ?? []);
}
