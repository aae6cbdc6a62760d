import { toBatches } from "@keelson/core-contracts";
import type { EventDraft } from "@keelson/event-store";
import type { MessagePayload } from "@keelson/runs";
import { createTurnFilter } from "@keelson/safety";
import { findMessageRole } from "../model/messages.js";
import type { ImportContext, JsonRecord, RecordFormat } from "./format.js";
import { planRecords, RECORDS_PER_CHECK } from "./plan-events.js";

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

/** Builds a `RecordFormat` from a function that turns each record of a file into journal events. */
export const defineEventFormat = ({ counted, toEvents, ...format }: EventFormat): RecordFormat => ({
  ...format,

  async import(context, records) {
    const removeEchoes = createEchoRemover();
    async function* converted() {
      for await (const record of records)
        yield { place: record.place, drafts: toEvents(record, context).map(removeEchoes) };
    }

    for await (const batch of toBatches(converted(), RECORDS_PER_CHECK))
      await planRecords(context, counted, batch);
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
