import { batches, Fault } from "@keelson/core-contracts";
import { conflictingEventId, type EventDraft, eventIdOf } from "@keelson/event-store";
import type { MemoryDeps } from "../deps.js";
import { writeEvents } from "../writing/write.js";
import type { ImportContext, JsonLine, RecordFormat } from "./format.js";

/** A format in which each line becomes events. */
export interface EventFormat extends Pick<RecordFormat, "description" | "recognises"> {
  /** What a line is, in the plural. */
  readonly counted: string;
  /** Give each event an identity, so that importing twice changes nothing. */
  toEvents(line: JsonLine, context: Omit<ImportContext, "tx" | "tally">): EventDraft[];
}

const LINES_PER_APPEND = 500;

export function asRecordFormat(deps: MemoryDeps, format: EventFormat): RecordFormat {
  return {
    description: format.description,
    recognises: format.recognises,

    async import(context, lines) {
      const { tx, caller, tally } = context;
      async function* converted() {
        for await (const line of lines) {
          yield { place: line.place, drafts: format.toEvents(line, context) };
        }
      }

      for await (const batch of batches(converted(), LINES_PER_APPEND)) {
        const results = await writeEvents(
          deps,
          tx,
          caller,
          batch.flatMap(({ drafts }) => drafts),
        ).catch((error) => Promise.reject(atItsLine(error, batch)));

        for (const { drafts } of batch) {
          const own = results.splice(0, drafts.length);
          const project = own[0]?.event.project;
          if (own.some(({ outcome }) => outcome === "appended")) {
            tally.count("imported", format.counted, project);
          } else if (own.every(({ event }) => event.payload === undefined)) {
            tally.skip("redacted earlier");
          } else tally.count("unchanged", format.counted, project);
        }
      }
    },
  };
}

function atItsLine(error: unknown, batch: readonly { place: string; drafts: EventDraft[] }[]) {
  if (!(error instanceof Fault)) return error;
  const id = conflictingEventId(error);
  const line = batch.findLast(({ drafts }) =>
    drafts.some(({ project, identity = "" }) => eventIdOf(project, identity) === id),
  );
  const place = line?.place ?? (error.kind === "too_large" && `At or after ${batch[0]?.place}`);
  if (!place) return error;
  return error.reworded(`${place}: ${error.message}`);
}
