import type { Reader } from "@keelson/database";
import { type Journal, payloadOf } from "@keelson/event-store";
import { RunStarted } from "../events.js";

/** Lists the ids of the runs that record one conversation, or all of an end user's. */
export async function findRuns(
  journal: Journal,
  reader: Reader,
  {
    conversation,
    endUser,
    project,
  }: Partial<Record<"conversation" | "endUser" | "project", string>>,
) {
  if (conversation === undefined && endUser === undefined) return [];
  const runs: string[] = [];
  for await (const event of journal.replay(reader, [RunStarted.type])) {
    const run = payloadOf(RunStarted, event);
    const isOwn =
      run &&
      run.conversation === (conversation ?? run.conversation) &&
      run.endUser === (endUser ?? run.endUser);
    if (isOwn && event.project === (project ?? event.project)) runs.push(event.stream);
  }
  return runs;
}
