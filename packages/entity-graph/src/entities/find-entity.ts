import { Name } from "@keelson/core-contracts";
import type { CallerReader, GraphReader } from "../deps.js";
import { entityFault } from "../faults.js";
import { type Address, BUILT_IN_ENTITIES, foldName, listNames } from "./entity.js";
import { findIdByAddress, findIdsByName } from "./entity-index.js";
import { loadCurrentEntity, loadEntity, type StoredEntity } from "./records.js";
import { filterVisible, isVisible } from "./visibility.js";

export const EntityRef = Name.describe("An id, a name, or CHANNEL:IDENTIFIER.");

export async function findEntityByAddress(from: GraphReader, address: Address) {
  const id = await findIdByAddress(from.reader, address);
  return id === undefined ? undefined : loadEntity(from, id);
}

/** Finds the entities of that name which the caller may know of. */
export async function findEntitiesByName(
  from: CallerReader,
  name: string,
): Promise<StoredEntity[]> {
  // A built-in entity is in no index until it is changed.
  const builtIn = BUILT_IN_ENTITIES.has(foldName(name)) ? [foldName(name)] : [];
  const found: StoredEntity[] = [];
  for (const id of new Set([...builtIn, ...(await findIdsByName(from.reader, name))])) {
    const entity = await loadEntity(from, id);
    if (entity && listNames(entity.body).map(foldName).includes(foldName(name))) found.push(entity);
  }
  return filterVisible(from, from.caller, found);
}

/**
 * Finds the active entity with an id, a name or `CHANNEL:IDENTIFIER`. Throws if there is none, or
 * if the name is ambiguous. One that the caller may not know of is as one that does not exist.
 */
export async function findEntity(from: CallerReader, ref: string): Promise<StoredEntity> {
  const [, channel, identifier] = /^([^:]+):(.+)$/.exec(ref) ?? [];
  const exact =
    channel && identifier
      ? await findEntityByAddress(from, { channel: channel.toLowerCase(), identifier })
      : await loadCurrentEntity(from, ref);
  if (exact && (await isVisible(from, from.caller, exact))) return exact;

  const named = await findEntitiesByName(from, ref);
  const [only, ...others] = named;
  if (only && others.length === 0) return only;
  if (only) {
    const ids = named.slice(0, 5).map(({ id, body }) => `${id} (${body.kind}, ${body.trust})`);
    throw entityFault(
      "entity_ambiguous",
      `${named.length} entities are called ${ref}. Use an id, such as ${ids.join(" or ")}.`,
    );
  }

  const split = exact ? undefined : await loadEntity(from, ref);
  const parents =
    split && (await isVisible(from, from.caller, split)) && split.body.merger?.parents;
  throw entityFault(
    "entity_not_found",
    parents
      ? `${ref} has been split into ${parents.join(" and ")}. Use one of those.`
      : `Nobody is known as ${ref}. A stranger goes by id or CHANNEL:IDENTIFIER. See: keelson entity list`,
  );
}
