import { deriveId } from "@keelson/core-contracts";
import { draft, type EventDraft, type JournalEvent, payloadOf } from "@keelson/event-store";
import { RunStarted, UserMessage } from "@keelson/runs";
import type { ReadContext } from "../deps.js";
import type { StoredMessage } from "../model/records.js";
import { BLOCK } from "../redacting/phrases.js";
import { WorkNoted } from "../work/note.js";
import { draftMessage } from "../writing/messages.js";
import {
  type Content,
  listContents,
  type MessageContent,
  SHARED_BODIES,
  type SharedRecord,
  type WorkContent,
} from "./shared-record.js";

/*
 * Events travel as records of one revision: messages, and of a coding run only what its record of work is read
 * from. That is its start, its notes and the prompts which they name, and none of its calls or their results.
 */

/** Whether an event came from another laptop, which has learned from it all that there is to learn. */
export const isSynced = ({ correlationId }: Pick<JournalEvent, "correlationId">) =>
  correlationId.startsWith("syn_");

/** An event's digest is salted, and is the same in a copy of the store. */
export const deriveSharedId = ({ digest }: JournalEvent) => deriveId("msg", digest);

export const toSyncedIdentity = (id: string) => `synced ${id}`;

export function convertEvent(
  { project, origin, sensitivity, actor: by, time: at }: JournalEvent,
  { kind, id, reach }: Pick<SharedRecord, "kind" | "id" | "reach">,
  body: MessageContent["body"] | WorkContent["body"],
): SharedRecord {
  const content = { status: "active", origin, sensitivity, by, at, body } as Content;
  return { kind, id, project, reach, revisions: [{ id, after: [], content }] };
}

export const toMessageBody = ({ body }: StoredMessage) =>
  Object.fromEntries(
    Object.entries(body).filter(([field]) => field in SHARED_BODIES.message.shape),
  ) as MessageContent["body"];

/** Lists the runs that have notes of work, and the prompts that those name. */
export async function listWorkIds({ journal, reader }: ReadContext): Promise<Set<string>> {
  const ids = new Set<string>();
  for await (const event of journal.replay(reader, [WorkNoted.type])) {
    const note = payloadOf(WorkNoted, event);
    for (const id of note ? [event.id, event.stream, ...note.requests] : []) ids.add(id);
  }
  return ids;
}

/** `start` is what its run's start has been converted to, unless this event is that start. */
export function toWorkBody(
  event: JournalEvent,
  start: Pick<WorkContent["body"], "run" | "conversation">,
  sharedIds: ReadonlyMap<string, string>,
): WorkContent["body"] {
  const note = payloadOf(WorkNoted, event);
  return {
    run: start.run,
    conversation: start.conversation,
    text: payloadOf(UserMessage, event)?.text ?? "",
    note: note && { ...note, requests: note.requests.flatMap((id) => sharedIds.get(id) ?? []) },
  };
}

/** `findLocalId` gives the id that an event has here, or will have. */
export function draftArrival(
  { caller }: ReadContext,
  record: SharedRecord,
  findLocalId: (id: string) => string,
): EventDraft {
  const { id, project } = record;
  const [content] = listContents(record) as [MessageContent | WorkContent];
  const { by: actor, at: time, origin, sensitivity, body } = content;
  const mark = (given: EventDraft) => ({ ...given, correlationId: deriveId("syn", given.stream) });
  if ("role" in body) {
    const { ref = id, conversation = id, ...said } = body;
    const message = { ...said, id: ref, conversation, project, time };
    const given = draftMessage({ caller: { ...caller, entityId: actor } }, message, {
      origin,
      sensitivity,
    });
    // The identity of a message whose own id is masked would be that of any other of its length.
    return mark(ref.includes(BLOCK) ? { ...given, identity: toSyncedIdentity(id) } : given);
  }

  const { run, conversation, text, note } = body;
  // No file chooses a stream, so none can add to a run that the checkpoint reads.
  const stream = deriveId("run", toSyncedIdentity(run), project);
  const envelope = {
    project,
    stream,
    actor,
    origin,
    sensitivity,
    time,
    identity: toSyncedIdentity(id),
  };
  if (id === run) return mark(draft(RunStarted, { entrance: "sync", conversation }, envelope));
  return mark(
    note
      ? draft(WorkNoted, { ...note, requests: note.requests.map(findLocalId) }, envelope)
      : draft(UserMessage, { text, recallable: false }, envelope),
  );
}
