import { coreFault } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { loadChannel } from "../channels/channel.js";
import type { EntityGraphDeps } from "../deps.js";
import { toChannelId } from "../storage/first-version.js";
import { BUILT_IN_ENTITIES, isEntityId } from "./entity.js";
import {
  listIdentities,
  listTaggedEntities,
  loadCurrentEntity,
  loadEntity,
  tag,
} from "./records.js";

/**
 * Finds the other entities to erase along with these ids: the same person's other identities, and
 * the mergers that include them.
 */
export async function findLinkedEntities(
  deps: EntityGraphDeps,
  reader: Reader,
  ids: readonly string[],
) {
  const from = { ...deps, reader };
  const prefix = toChannelId("");
  for (const id of ids) {
    const isChannel = id.startsWith(prefix) && (await loadChannel(from, id.slice(prefix.length)));
    if (!isChannel && !BUILT_IN_ENTITIES.has(id)) continue;
    throw coreFault("invalid_input", `${id} decides who has access, and has to stay.`);
  }

  const doomed = new Set(ids.filter(isEntityId));
  if (doomed.size === 0) return [];
  for (const id of doomed) {
    const entity = await loadCurrentEntity(from, id);
    for (const one of entity ? listIdentities(entity) : []) doomed.add(one);
    for (const one of (await loadEntity(from, id))?.body.formerlySeenAs ?? [])
      if ((await loadCurrentEntity(from, one))?.body.stranger) doomed.add(one);
  }
  for (const merger of await listTaggedEntities(from, tag.merger))
    if (listIdentities(merger).some((id) => doomed.has(id))) doomed.add(merger.id);
  return [...doomed].filter((id) => !ids.includes(id));
}
