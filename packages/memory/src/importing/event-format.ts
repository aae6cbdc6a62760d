import { Fault, toBatches } from "@keelson/core-contracts";
import type { EventDraft } from "@keelson/event-store";
import { deriveEventId, getConflictingEventId } from "@keelson/event-store";
import type { MessagePayload } from "@keelson/runs";
import { createTurnFilter } from "@keelson/safety";
import { findMessageRole } from "../model/messages.js";
import { writeEvents } from "../writing/write.js";
import type { ImportContext, JsonRecord, RecordFormat } from "./format.js";

/**
 * An import format in which each record becomes journal events, and any invalid record fails the
 * import.
 */
export interface EventFormat extends Pick<RecordFormat, "description" | "recognises"> {
  /** What the records are called when they are counted, such as "messages". */
  readonly counted: string;
  /** Give each event an identity, so that importing twice changes nothing. */
  toEvents(
    record: JsonRecord,
    context: Pick<ImportContext, "caller" | "project" | "sensitivity">,
  ): EventDraft[];
}

export const RECORDS_PER_APPEND = 2000;

/** Builds a `RecordFormat` from a function that turns each record of a file into journal events. */
export const defineEventFormat = ({ counted, toEvents, ...format }: EventFormat): RecordFormat => ({
  ...format,

  async import(context, records) {
    const removeEchoes = createEchoRemover();
    async function* converted() {
      for await (const record of records)
        yield { place: record.place, drafts: toEvents(record, context).map(removeEchoes) };
    }

    for await (const batch of toBatches(converted(), RECORDS_PER_APPEND)) {
      const results = await writeEvents(
        context,
        batch.flatMap(({ drafts }) => drafts),
      ).catch((error) => Promise.reject(prefixLineNumber(error, batch)));
      for (const { drafts } of batch)
        context.tally.countEvents(counted, results.splice(0, drafts.length));
    }
  },
});

/** Returns a function that takes drafts in the order of a file, and removes private words from each reply. */
function createEchoRemover(): (event: EventDraft) => EventDraft {
  const filterTurn = createTurnFilter();
  return (event) => {
    const role = findMessageRole(event.type.type);
    if (!role) return event;
    const payload = event.payload as MessagePayload;
    return {
      ...event,
      payload: { ...payload, text: filterTurn(role, payload.text, event.stream) },
    };
  };
}

function prefixLineNumber(
  error: unknown,
  batch: readonly { place: string; drafts: EventDraft[] }[],
) {
  if (!(error instanceof Fault)) return error;
  const id = getConflictingEventId(error);
  const line = batch.findLast(({ drafts }) =>
    drafts.some(({ project, identity = "" }) => deriveEventId(project, identity) === id),
  );
  const place = line?.place ?? (error.kind === "too_large" && `At or after ${batch[0]?.place}`);
  if (!place) return error;
  return error.reworded(`${place}: ${error.message}`);
}
