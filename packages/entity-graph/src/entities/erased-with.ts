import { coreFault } from "@keelson/core-contracts/internal";
import type { Transaction } from "@keelson/database";
import { loadChannel } from "../channels/channel.js";
import type { EntityGraphDeps } from "../deps.js";
import { channelIdOf } from "../storage/first-version.js";
import { LOCK } from "../storage/revision.js";
import { BUILT_IN_ENTITIES, isEntityId } from "./entity.js";
import { currentEntity, entitiesTagged, identitiesOf, loadEntity, tag } from "./records.js";

/** The other entities that go when these ids are erased: the same person's, and the mergers that name them. */
export async function erasedWith(deps: EntityGraphDeps, tx: Transaction, ids: readonly string[]) {
  const from = { ...deps, reader: tx };
  const prefix = channelIdOf("");
  for (const id of ids) {
    const isChannel = id.startsWith(prefix) && (await loadChannel(from, id.slice(prefix.length)));
    if (!isChannel && !BUILT_IN_ENTITIES.has(id)) continue;
    throw coreFault("invalid_input", `${id} decides who has access, and has to stay.`);
  }

  const doomed = new Set(ids.filter(isEntityId));
  if (doomed.size === 0) return [];
  await tx.lock(LOCK);
  for (const id of doomed) {
    const entity = await currentEntity(from, id);
    for (const one of entity ? identitiesOf(entity) : []) doomed.add(one);
    for (const one of (await loadEntity(from, id))?.body.formerlySeenAs ?? [])
      if ((await currentEntity(from, one))?.body.stranger) doomed.add(one);
  }
  for (const merger of await entitiesTagged(from, tag.merger))
    if (identitiesOf(merger).some((id) => doomed.has(id))) doomed.add(merger.id);
  return [...doomed].filter((id) => !ids.includes(id));
}
