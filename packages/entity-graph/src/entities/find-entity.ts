import { Name } from "@keelson/core-contracts/internal";
import type { Reading } from "../deps.js";
import { entityFault } from "../faults.js";
import { type Address, BUILT_IN_ENTITIES, fold, namesOf } from "./entity.js";
import { idAt, idsCalled } from "./entity-index.js";
import { currentEntity, loadEntity, type Stored } from "./records.js";

export const EntityRef = Name.describe("An id, a name, or CHANNEL:IDENTIFIER.");

export async function entityAt(from: Reading, address: Address) {
  const id = await idAt(from.reader, address);
  return id === undefined ? undefined : loadEntity(from, id);
}

export async function entitiesCalled(from: Reading, name: string): Promise<Stored[]> {
  // A built-in entity is in no index until it is changed.
  const builtIn = BUILT_IN_ENTITIES.has(fold(name)) ? [fold(name)] : [];
  const found: Stored[] = [];
  for (const id of new Set([...builtIn, ...(await idsCalled(from.reader, name))])) {
    const entity = await loadEntity(from, id);
    if (entity && namesOf(entity.body).map(fold).includes(fold(name))) found.push(entity);
  }
  return found;
}

/** The active entity that someone means. Two with one name are never guessed between. */
export async function findEntity(from: Reading, ref: string): Promise<Stored> {
  const [, channel, identifier] = /^([^:]+):(.+)$/.exec(ref) ?? [];
  const exact =
    channel && identifier
      ? await entityAt(from, { channel: channel.toLowerCase(), identifier })
      : await currentEntity(from, ref);
  if (exact) return exact;

  const named = await entitiesCalled(from, ref);
  const [only, ...others] = named;
  if (only && others.length === 0) return only;
  if (only) {
    const ids = named.slice(0, 5).map(({ id, body }) => `${id} (${body.kind}, ${body.trust})`);
    throw entityFault(
      "entity_ambiguous",
      `${named.length} entities are called ${ref}. Use an id, such as ${ids.join(" or ")}.`,
    );
  }

  const parents = (await loadEntity(from, ref))?.body.merger?.parents;
  throw entityFault(
    "entity_not_found",
    parents
      ? `${ref} has been split into ${parents.join(" and ")}. Use one of those.`
      : `Nobody is known as ${ref}. A stranger goes by id or CHANNEL:IDENTIFIER. See: keelson entity list`,
  );
}
