import { FULL_GRANT, toCanonicalJson } from "@keelson/core-contracts";
import {
  type Appended,
  deriveEventId,
  type EventDraft,
  getConflictingEventId,
} from "@keelson/event-store";
import type { WriteContext } from "../deps.js";

/**
 * Appends events from which secrets have been taken out. What counts as a secret changes between
 * releases, so an event that was stored with other marks is a duplicate, and no conflict.
 */
export async function appendCleaned(
  { journal, tx }: WriteContext,
  drafts: readonly EventDraft[],
): Promise<Appended[]> {
  try {
    return await journal.append(tx, drafts);
  } catch (error) {
    if (getConflictingEventId(error) === undefined) throw error;
    const toId = ({ project, identity = "" }: EventDraft) => deriveEventId(project, identity);
    const stored = await journal.find(tx, FULL_GRANT, drafts.map(toId));
    return journal.append(
      tx,
      drafts.map((event) => {
        const payload = stored.get(toId(event))?.payload;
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
