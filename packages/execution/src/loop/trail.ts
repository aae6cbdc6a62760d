import type { JournalEvent } from "@keelson/event-store";
import { combined } from "../steps/labels.js";
import type { Place } from "./deps.js";

/** The last event of a run, and the labels of all that the model has read or written so far. */
export function createTrail(first: JournalEvent) {
  let causeId = first.id;
  let labels = combined(first, { origin: "agent", sensitivity: "public" });
  return {
    place: (key: string): Place => ({ key, causeId, labels }),
    pass(event: JournalEvent) {
      causeId = event.id;
      labels = combined(labels, event);
    },
  };
}
export type Trail = ReturnType<typeof createTrail>;
