import { isWithinCeiling, type Sensitivity } from "../provenance/sensitivity.js";
import { type Caller, isOwnActor, servesCustomer } from "./caller.js";
import { type Allowed, allows } from "./grant.js";
import type { Trust } from "./trust.js";

/** What decides in which projects an entity is known. */
export interface Membership {
  readonly id: string;
  readonly trust: Trust;
  /** Those of its grant, whatever its trust. */
  readonly projects: Allowed<string>;
}

/** What other packages need to know about a person in the entity graph, to find text that mentions them. */
export interface Person extends Membership {
  /** Every id under which they have acted. */
  readonly identities: readonly string[];
  /** Their name, if they have been given one, and then their aliases. */
  readonly names: readonly string[];
  /** In each relationship, `to` is one of the other person's `identities`. */
  readonly relationships: readonly { relation: string; to: string; sensitivity: Sensitivity }[];
}

const isMember = ({ grant }: Caller, { projects }: Membership) =>
  grant.projects === "all" ||
  (projects !== "all" && projects.some((project) => allows(grant.projects, project)));

/** Whether a caller may learn an entity's names: its own, or those of one that was given one of its projects or can reach them all. */
export const mayKnowEntity = (caller: Caller, entity: Membership) =>
  isOwnActor(caller, entity.id) ||
  isMember(caller, entity) ||
  (entity.projects === "all" && entity.trust !== "untrusted");

/**
 * Whether a caller may learn of a relationship. One of the two must have been given one of the caller's projects, and
 * the other must not be limited to other projects.
 */
export const mayKnowRelationship = (
  caller: Caller,
  between: readonly [Membership, Membership],
  sensitivity: Sensitivity,
) =>
  !servesCustomer(caller) &&
  isWithinCeiling(caller.grant.sensitivity, sensitivity) &&
  between.some((one) => isMember(caller, one)) &&
  between.every((one) => one.projects === "all" || isMember(caller, one));
