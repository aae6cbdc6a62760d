import { type Caller, type Grant, intersectGrants } from "@keelson/core-contracts";
import {
  excessOf,
  higherTrust,
  NO_GRANT,
  outranks,
  TRUST_CEILINGS,
} from "@keelson/core-contracts/internal";
import type { Entity } from "../entities/entity.js";
import { entityFault } from "../faults.js";

/** What an entity may do, before a key or a channel narrows it. */
export const accessOf = ({ grant, trust }: Pick<Entity, "grant" | "trust">): Grant =>
  intersectGrants(grant, TRUST_CEILINGS[trust]);

/** A person's words count as a user's from here up. */
export const mayInstruct = ({ trust }: Pick<Entity, "trust">) => outranks(trust, "sub-user");

/**
 * Why a caller may not change an entity, or bring it to this state. A demoted one counts as what it
 * was: whoever could bind an identifier to it would have all of that on its return.
 */
function objectionTo(caller: Caller, entity: Entity): string | undefined {
  const trust = higherTrust(entity.trust, entity.highestTrust);
  if (caller.trust !== "admin" && !outranks(caller.trust, trust))
    return `as ${caller.trust} you reach only lower trust than your own, and not ${trust}`;
  const excess = excessOf(accessOf({ ...entity, trust }), caller.grant);
  if (excess) return `that is more ${excess} than you hold`;
  if (entity.kind === "person" && mayInstruct({ trust }) && caller.speaksAs.user !== "user")
    return "their words count as a user's, and yours do not";
  return undefined;
}

/** Asked of an entity both as it is and as it would be. */
export function requireReach(caller: Caller, entity: Entity): void {
  const objection = objectionTo(caller, entity);
  if (!objection) return;
  throw entityFault("grant_exceeded", `You cannot do this to ${entity.name}: ${objection}.`);
}

/** Even where a low trust would keep them from having effect for now. */
export function requireHeld(caller: Caller, parts: Partial<Grant>): void {
  const excess = excessOf({ ...NO_GRANT, ...parts }, caller.grant);
  if (excess) throw entityFault("grant_exceeded", `You cannot give more ${excess} than you hold.`);
}
