import { canonicalJson } from "@keelson/core-contracts/internal";
import { requireReach } from "../access/authority.js";
import type { Writing } from "../deps.js";
import { entityFault } from "../faults.js";
import type { Change, Entity } from "./entity.js";
import { entitiesCalled } from "./find-entity.js";
import { loadEntity, type Stored, saveEntity } from "./records.js";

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
  // A split would hand the change on to those that it was made from, who may hold more than it does.
  for (const id of entity.body.merger?.members ?? []) {
    const member = await loadEntity(to, id);
    if (member) requireReach(to.caller, member.body);
  }
  if (canonicalJson(next) === canonicalJson(entity.body)) return entity;
  return saveEntity(to, entity.id, { ...next, change });
}

export async function addEntity(to: Writing, body: Entity): Promise<Stored> {
  requireReach(to.caller, body);
  const [namesake] = (await entitiesCalled(to, body.name)).filter(
    (one) => one.body.kind === body.kind,
  );
  if (namesake)
    throw refused(`${namesake.id} is called ${body.name} already. Give this one a fuller name.`);
  return saveEntity(to, to.ids("ent"), body);
}

export const refused = (message: string) => entityFault("entity_change_refused", message);
