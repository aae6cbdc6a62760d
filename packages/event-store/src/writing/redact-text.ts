import { type EventType, maskContent, sealContent } from "@keelson/core-contracts";
import { matchesScope, type TextRedaction, type Transaction } from "@keelson/database";
import { buildDamagedFault, lockArchive, pruneSegments } from "../archive/segments.js";
import { draft, type EventDraft } from "../event.js";
import type { WriteDeps } from "../ports.js";
import { toPayloadColumns } from "../storage/payload-columns.js";
import { parseEventRow, scanEvents, selectEvents } from "../storage/select-events.js";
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
  { projects, selectMask, reason, actor }: TextRedaction,
): Promise<string[]> {
  await lockArchive(tx);
  const records: EventDraft[] = [];
  const left: { segment: string | null }[] = [];
  const events = selectEvents(tx).where(
    matchesScope("events", { projects, sensitivity: "secret" }, { isNarrow: true }),
  );

  for await (const row of scanEvents(tx, events, ["seq"])) {
    const { payload } = parseEventRow(row);
    if (payload === undefined && row.segment !== null) throw buildDamagedFault(row.segment);
    if (payload === undefined) continue;
    const mask = selectMask(row.id);
    const type = types.find(({ type, version }) =>
      type.endsWith("*")
        ? row.type.startsWith(type.slice(0, -1))
        : type === row.type && version === row.type_version,
    );
    const masked = mask && maskContent(type?.payload, payload, mask);
    if (masked === undefined) continue;

    const { digest, ...content } = sealContent(masked);
    const payloads = tx.tables<Tables>().updateTable("event_payloads");
    await payloads
      .set({ ...toPayloadColumns(content), segment: null })
      .where("event_id", "=", row.id)
      .execute();
    left.push({ segment: row.segment });
    records.push(draft(PayloadReplaced, { reason, digest }, buildErasureEnvelope(row, actor)));
  }
  await pruneSegments(tx, left);
  await appendEvents(deps, tx, records);
  return records.flatMap(({ causeId }) => causeId ?? []);
}
