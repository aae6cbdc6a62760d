import { LOCAL_AGENT, SYSTEM_PROJECT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { deriveEventId, type Journal } from "@keelson/event-store";

/** The identity of the event that records the first stored version of an entity or a channel. */
export const toFirstVersionIdentity = (id: string) => `first version of ${id}`;

export const toChannelId = (name: string) => `chn_${name}`;

/**
 * Whether the local agent and the `cli` channel still have their built-in settings. If so, a hook
 * can use `LOCAL_AGENT` without loading the graph.
 */
export async function isLocalAgentUnchanged(journal: Journal, reader: Reader): Promise<boolean> {
  const ids = [LOCAL_AGENT.entityId, toChannelId("cli")].map((id) =>
    deriveEventId(SYSTEM_PROJECT, toFirstVersionIdentity(id)),
  );
  return (await journal.stored(reader, ids)).size === 0;
}
