import { LOCAL_AGENT, SYSTEM_PROJECT } from "@keelson/core-contracts/internal";
import type { Reader } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import { eventIdOf } from "@keelson/event-store/internal";

/** The identity of the event that tells of an entity's or a channel's first stored version. */
export const firstVersionOf = (id: string) => `first version of ${id}`;

export const channelIdOf = (name: string) => `chn_${name}`;

/** Whether `LOCAL_AGENT` is all there is to know, for a hook that would otherwise have to load the graph. */
export async function isLocalAgentUnchanged(journal: Journal, reader: Reader): Promise<boolean> {
  const ids = [LOCAL_AGENT.entityId, channelIdOf("cli")].map((id) =>
    eventIdOf(SYSTEM_PROJECT, firstVersionOf(id)),
  );
  return (await journal.stored(reader, ids)).size === 0;
}
