import { FULL_GRANT } from "@keelson/core-contracts";
import { createStepWriter } from "@keelson/database";
import { deriveEventId, type EventDraft, type JournalEvent } from "@keelson/event-store";
import { createWriteContext, lockProjects, type ReadContext, type WriteContext } from "../deps.js";
import { readEventMessage } from "../model/messages.js";
import { type ErasureHost, eraseRecords } from "../redacting/erase.js";
import { BLOCK } from "../redacting/phrases.js";
import { deriveDraftId } from "../writing/append-cleaned.js";
import { writeUnseen } from "../writing/messages.js";
import { analyseMessages, prepareEvents } from "../writing/write.js";
import { draftArrival, toSyncedIdentity } from "./convert-events.js";
import { fitsMask } from "./find-masks.js";
import type { SharedRecord } from "./shared-record.js";
import { buildRow, type SyncRow, saveRows, updateRows } from "./tables.js";

/** Stores events that are new to this laptop, in order and in short transactions. Returns those that it stored. */
export async function storeEvents(
  from: ReadContext,
  host: ErasureHost,
  records: readonly SharedRecord[],
): Promise<JournalEvent[]> {
  const steps = createStepWriter(from.database, { maxSize: 100 });
  const stored: JournalEvent[] = [];
  for (let done = 0; done < records.length; ) {
    const batch = records.slice(done, done + steps.size);
    const drafts = await prepareEvents(
      from,
      batch.map((record) =>
        draftArrival(from, record, (id) => deriveEventId(record.project, toSyncedIdentity(id))),
      ),
    );
    const index = analyseMessages(from, drafts);
    const written = await steps.write(batch.length, async (tx) => {
      const to = createWriteContext({ ...from, index }, from.caller, tx);
      await lockProjects(
        to,
        batch.map(({ project }) => project),
      );
      const known = await to.journal.find(tx, FULL_GRANT, drafts.map(deriveDraftId));
      const [fresh, rows] = [[] as typeof drafts, [] as SyncRow[]];
      for (const [at, given] of drafts.entries()) {
        const { id, reach = null } = batch[at] as SharedRecord;
        const holder = known.get(deriveDraftId(given));
        const isTwin = holder !== undefined && isSameMessage(holder, given);
        const isTaken = holder ?? rows.find((row) => row.local_id === deriveDraftId(given));
        const draft = isTaken ? { ...given, identity: toSyncedIdentity(id) } : given;
        const isKept = isTwin && !(await yieldTwin(to, host, holder, draft));
        if (!isKept) fresh.push(draft);
        rows.push(buildRow(id, { local_id: isKept ? holder.id : deriveDraftId(draft), reach }));
      }
      await saveRows(tx, rows, ["reach"]);
      return writeUnseen(to, fresh);
    });
    for (const { event, outcome } of written) if (outcome === "appended") stored.push(event);
    done += batch.length;
  }
  return stored;
}

/** Two stores may use one id for different messages. Of an erased one, only the time is left to compare. */
function isSameMessage(stored: JournalEvent, { stream, time, type, payload }: EventDraft): boolean {
  const text = readEventMessage(stored)?.text;
  if (stored.stream !== stream || stored.type !== type.type) return false;
  return text === undefined
    ? stored.time === time
    : fitsMask(text, (payload as { text: string }).text);
}

/** A message that was imported here gives way to the same one as another laptop heard it, with its true origin. */
async function yieldTwin(
  to: WriteContext,
  host: ErasureHost,
  twin: JournalEvent,
  heard: EventDraft,
) {
  const text = readEventMessage(twin)?.text;
  const isRaised = twin.origin === "external" && heard.origin !== "external";
  if (!isRaised || text === undefined || text.includes(BLOCK)) return false;
  await updateRows(to.tx, [twin.id], { local_id: deriveDraftId(heard) });
  await eraseRecords(to, host, [twin.id], "Another laptop has this message with its true origin.");
  return true;
}
