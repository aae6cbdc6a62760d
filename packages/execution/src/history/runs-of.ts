import type { Reader } from "@keelson/database";
import { type Journal, payloadOf } from "@keelson/event-store";
import { RunStarted } from "../events.js";

/** The runs in which a client's conversation was journaled. */
export async function runsOfConversation(
  journal: Journal,
  reader: Reader,
  conversation: string,
  project?: string,
) {
  const runs: string[] = [];
  for await (const event of journal.replay(reader, [RunStarted.type])) {
    const isOwn = payloadOf(RunStarted, event)?.conversation === conversation;
    if (isOwn && event.project === (project ?? event.project)) runs.push(event.stream);
  }
  return runs;
}
