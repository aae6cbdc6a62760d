import { payloadOf } from "@keelson/event-store";
import { CallAnnounced, RunStarted, StepFinished, StepProposed, UserMessage } from "@keelson/runs";
import type { ReadContext } from "../deps.js";

const LATELY_MS = 10 * 60_000;

/**
 * Finds the conversation that a question comes from. A client tells that only to its hooks, so it is the one
 * whose latest event holds the question: as a call to Keelson's server, a command under way, or a prompt.
 */
export async function findAskingConversation(
  { journal, reader, caller, now }: ReadContext,
  project: string,
  query: string,
): Promise<string | undefined> {
  const types = [CallAnnounced, StepProposed, StepFinished, UserMessage].map(({ type }) => type);
  const lately = { project, types, since: now() - LATELY_MS, order: "newest", limit: 20 } as const;
  const { items } = await journal.query(reader, caller.grant, lately);
  const words = (text: string) => text.toLowerCase().replace(/\\+[nt]?|[^\p{L}\p{N}]/gu, "");
  const asking = items.find(
    (event, at) =>
      items.findIndex(({ stream }) => stream === event.stream) === at &&
      event.type !== StepFinished.type &&
      words(JSON.stringify(event.payload ?? "").slice(0, 4000)).includes(words(query)),
  );
  if (!asking) return undefined;
  const [start] = (await journal.query(reader, caller.grant, { stream: asking.stream, limit: 1 }))
    .items;
  return (payloadOf(RunStarted, start) ?? payloadOf(UserMessage, asking))?.conversation;
}
