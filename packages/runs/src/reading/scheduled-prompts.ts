import { FULL_GRANT } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { PromptScheduled } from "../events.js";
import type { Run, RunStores } from "../run.js";

/** The latest prompts that an actor's models have scheduled in a project. A schedule can outlast the run that made it. */
export async function listScheduledPrompts(
  { database, journal }: RunStores,
  { project, actor }: Omit<Run, "id">,
): Promise<string[]> {
  const { items } = await journal.query(database, FULL_GRANT, {
    project,
    types: [PromptScheduled.type],
    actors: [actor],
    order: "newest",
    limit: 1000,
  });
  return [...new Set(items.flatMap((event) => payloadOf(PromptScheduled, event)?.prompt ?? []))];
}
