import { deriveId, FULL_GRANT } from "@keelson/core-contracts";
import type { Erasure, Reader } from "@keelson/database";
import {
  draft,
  type Envelope,
  type EventDraft,
  type Journal,
  type JournalEvent,
} from "@keelson/event-store";
import { ModelAnswered, UsageKept } from "../events.js";
import { queryAllEvents } from "../reading/query-events.js";

/** The types of event that usage is added up from. */
export const USAGE_TYPES = [ModelAnswered.type, UsageKept.type];

/**
 * Drafts a copy, with no end user or conversation, of each request's usage that an erasure is about
 * to remove. Append these after the erasure, so that totals of tokens and spend stay the same.
 */
export async function draftKeptUsage(
  journal: Journal,
  reader: Reader,
  { ids, actor }: Pick<Erasure, "ids" | "actor">,
): Promise<EventDraft[]> {
  const named = await journal.find(
    reader,
    FULL_GRANT,
    ids.filter((id) => id.startsWith("evt_")),
  );
  const events = new Map<string, JournalEvent>(
    [...named].filter(([, { type }]) => USAGE_TYPES.includes(type)),
  );
  for (const stream of ids.filter((id) => /^(run|use)_/.test(id)))
    for await (const event of queryAllEvents(journal, reader, FULL_GRANT, {
      stream,
      types: USAGE_TYPES,
    }))
      events.set(event.id, event);

  return [...events.values()].flatMap(({ payload, project, time, sensitivity }) =>
    payload ? draftUsageCopy(payload, { project, time, sensitivity, actor }) : [],
  );
}

/** Drafts the usage of one request, in a stream that is nobody's. Any other field of `request` is dropped. */
export const draftUsageCopy = (
  request: unknown,
  envelope: Pick<Envelope, "project" | "actor" | "time" | "sensitivity">,
): EventDraft =>
  draft(UsageKept, UsageKept.payload.parse(request), {
    ...envelope,
    stream: deriveId("use", envelope.project),
    origin: "agent",
  });
