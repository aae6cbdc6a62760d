import { FULL_GRANT, toCanonicalJson } from "@keelson/core-contracts";
import {
  type Appended,
  deriveEventId,
  type EventDraft,
  getConflictingEventId,
} from "@keelson/event-store";
import type { ReadContext, WriteContext } from "../deps.js";

/** Appends events from which secrets have been taken out. */
export const appendCleaned = (
  to: WriteContext,
  drafts: readonly EventDraft[],
): Promise<Appended[]> => allowOtherMarks(to, drafts, (some) => to.journal.append(to.tx, some));

/** Throws what `appendCleaned` would for a conflict, and otherwise returns the events that are stored already. */
export const checkCleaned = (from: ReadContext, drafts: readonly EventDraft[]) =>
  allowOtherMarks(from, drafts, (some) => from.journal.check(from.reader, some));

export const deriveDraftId = ({
  project,
  identity = "",
}: Pick<EventDraft, "project" | "identity">) => deriveEventId(project, identity);

/**
 * What counts as a secret changes between releases, so an event that was stored with other marks is
 * a duplicate, and no conflict.
 */
async function allowOtherMarks<Result>(
  { journal, reader }: ReadContext,
  drafts: readonly EventDraft[],
  attempt: (drafts: readonly EventDraft[]) => Promise<Result>,
): Promise<Result> {
  try {
    return await attempt(drafts);
  } catch (error) {
    if (getConflictingEventId(error) === undefined) throw error;
    const stored = await journal.find(reader, FULL_GRANT, drafts.map(deriveDraftId));
    return attempt(
      drafts.map((event) => {
        const payload = stored.get(deriveDraftId(event))?.payload;
        return payload && startsToDifferAtMark(payload, event.payload)
          ? { ...event, payload }
          : event;
      }),
    );
  }
}

const MARK = /^\[(?:redacted [^\]]+|private)\]/;

function startsToDifferAtMark(first: unknown, second: unknown): boolean {
  const [a, b] = [toCanonicalJson(first), toCanonicalJson(second)];
  let at = 0;
  while (at < a.length && a[at] === b[at]) at += 1;
  return [a, b].some((text) => {
    const start = text.lastIndexOf("[", at);
    return start + (MARK.exec(text.slice(start))?.[0].length ?? 0) > at;
  });
}
