import type { EventType } from "@keelson/core-contracts";
import type { JournalEvent } from "./event.js";

/** Finds, among these types, the one that an event was appended as, or its family. */
export const findEventType = (types: readonly EventType[], event: JournalEvent) =>
  types.find(({ type, version }) =>
    type.endsWith("*")
      ? event.type.startsWith(type.slice(0, -1))
      : type === event.type && version === event.typeVersion,
  );
