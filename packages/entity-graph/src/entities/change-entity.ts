import { toCanonicalJson } from "@keelson/core-contracts";
import { requireAuthority } from "../access/authority.js";
import type { GraphWriter } from "../deps.js";
import { entityFault } from "../faults.js";
import type { Entity, EntityChange } from "./entity.js";
import { findEntitiesByName } from "./find-entity.js";
import { loadEntity, type StoredEntity, saveEntity } from "./records.js";

export interface EntityRequest {
  readonly entity: string;
  readonly reason?: string;
}

/**
 * Checks the caller's authority, and saves a new version of an entity. If the fields change
 * nothing, no version is saved.
 */
export async function changeEntity(
  to: GraphWriter,
  entity: StoredEntity,
  change: EntityChange,
  fields: Partial<Entity>,
): Promise<StoredEntity> {
  const next = { ...entity.body, ...fields };
  requireAuthority(to.caller, entity.body);
  requireAuthority(to.caller, next);
  // A split would pass this change on to the merged entities, which may have more access than the merger has.
  for (const id of entity.body.merger?.members ?? []) {
    const member = await loadEntity(to, id);
    if (member) requireAuthority(to.caller, member.body);
  }
  if (toCanonicalJson(next) === toCanonicalJson(entity.body)) return entity;
  return saveEntity(to, entity.id, { ...next, change });
}

export async function addEntity(to: GraphWriter, body: Entity): Promise<StoredEntity> {
  requireAuthority(to.caller, body);
  const [namesake] = (await findEntitiesByName(to, body.name)).filter(
    (one) => one.body.kind === body.kind,
  );
  if (namesake)
    throw buildEntityRefusal(
      `${namesake.id} is called ${body.name} already. Give this one a fuller name.`,
    );
  return saveEntity(to, to.ids("ent"), body);
}

export const buildEntityRefusal = (message: string) =>
  entityFault("entity_change_refused", message);
