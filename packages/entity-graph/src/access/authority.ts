import {
  type Caller,
  findGrantExcess,
  type Grant,
  intersectGrants,
  NO_GRANT,
  outranks,
  pickHigherTrust,
  TRUST_CEILINGS,
} from "@keelson/core-contracts";
import type { Entity } from "../entities/entity.js";
import { entityFault } from "../faults.js";

/** What an entity may do, before a key or a channel narrows it. */
export const computeAccess = ({ grant, trust }: Pick<Entity, "grant" | "trust">): Grant =>
  intersectGrants(grant, TRUST_CEILINGS[trust]);

/** Whether a person with this trust speaks with the origin `user`. */
export const mayInstruct = ({ trust }: Pick<Entity, "trust">) => outranks(trust, "sub-user");

/**
 * Returns the reason why a caller may not change an entity, if there is one. A demoted entity
 * counts at its highest trust, because whoever binds an identifier to it would gain that trust when
 * it is restored.
 */
function findObjection(caller: Caller, entity: Entity): string | undefined {
  const trust = pickHigherTrust(entity.trust, entity.highestTrust);
  if (caller.trust !== "admin" && !outranks(caller.trust, trust))
    return `as ${caller.trust} you reach only lower trust than your own, and not ${trust}`;
  const excess = findGrantExcess(computeAccess({ ...entity, trust }), caller.grant);
  if (excess) return `that is more ${excess} than you hold`;
  if (entity.kind === "person" && mayInstruct({ trust }) && caller.speaksAs.user !== "user")
    return "their words count as a user's, and yours do not";
  return undefined;
}

/** Throws unless the caller may change this entity. Call it with the entity both before and after the change. */
export function requireAuthority(caller: Caller, entity: Entity): void {
  const objection = findObjection(caller, entity);
  if (!objection) return;
  throw entityFault("grant_exceeded", `You cannot do this to ${entity.name}: ${objection}.`);
}

/**
 * Throws unless the caller holds all that it grants, even if the recipient's low trust would cancel
 * the grant for now.
 */
export function requireCallerHolds(caller: Caller, parts: Partial<Grant>): void {
  const excess = findGrantExcess({ ...NO_GRANT, ...parts }, caller.grant);
  if (excess) throw entityFault("grant_exceeded", `You cannot give more ${excess} than you hold.`);
}
