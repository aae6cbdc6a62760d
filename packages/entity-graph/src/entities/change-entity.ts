import { canonicalJson } from "@keelson/core-contracts";
import { requireReach } from "../access/authority.js";
import type { Writing } from "../deps.js";
import { entityFault } from "../faults.js";
import type { Change, Entity } from "./entity.js";
import { type Stored, saveEntity } from "./records.js";

/** The one way to a new version of an entity. Fields that change nothing make none. */
export async function changeEntity(
  to: Writing,
  entity: Stored,
  change: Change,
  fields: Partial<Entity>,
): Promise<Stored> {
  const next = { ...entity.body, ...fields };
  requireReach(to.caller, entity.body);
  requireReach(to.caller, next);
  if (canonicalJson(next) === canonicalJson(entity.body)) return entity;
  return saveEntity(to, entity.id, { ...next, change });
}

export async function addEntity(to: Writing, body: Entity): Promise<Stored> {
  requireReach(to.caller, body);
  return saveEntity(to, to.ids("ent"), body);
}

export const refused = (message: string) => entityFault("entity_change_refused", message);
