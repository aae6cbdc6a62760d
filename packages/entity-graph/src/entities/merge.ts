import { FULL_GRANT, intersectGrants } from "@keelson/core-contracts";
import { higherTrust, lowerTrust } from "@keelson/core-contracts/internal";
import { requireReach } from "../access/authority.js";
import type { Writing } from "../deps.js";
import { atTrust } from "./change-access.js";
import { changeEntity, refused } from "./change-entity.js";
import { aliasesBeside } from "./describe-entity.js";
import { BUILT_IN_ENTITIES, type Entity, namesOf, newEntity, type Relationship } from "./entity.js";
import { findEntity } from "./find-entity.js";
import { identitiesOf, type Stored, saveEntity } from "./records.js";

export const isSameRelationship = (a: Relationship) => (b: Relationship) =>
  a.relation === b.relation && a.to === b.to;

/** Makes a third entity of two, which both stay, and stand for it until it is split. */
export async function merge(
  to: Writing,
  request: { entity: string; other: string; name?: string; reason?: string },
): Promise<Stored> {
  const [a, b] = [await findEntity(to, request.entity), await findEntity(to, request.other)];
  if (a.id === b.id) throw refused("Those are one and the same entity.");
  const builtIn = [a, b].find(({ id }) => BUILT_IN_ENTITIES.has(id));
  if (builtIn)
    throw refused(`${builtIn.id} is built in. Give it the identifier with: keelson entity bind`);
  if (a.body.kind !== b.body.kind)
    throw refused(
      `Only entities of one kind merge, and these are ${a.body.kind} and ${b.body.kind}.`,
    );

  const id = to.ids("ent");
  const change = { action: "merge", reason: request.reason } as const;
  const body = { ...mergerOf(a, b, request.name), change };
  requireReach(to.caller, body);
  for (const parent of [a, b]) await changeEntity(to, parent, change, { mergedInto: id });
  const parents = [a, b].flatMap(({ artifact }) => artifact ?? []);
  return saveEntity(to, id, body, parents);
}

/** It has the lower trust, and only what both were granted. */
function mergerOf(a: Stored, b: Stored, given: string | undefined): Entity {
  const [x, y] = [a.body, b.body];
  const name = given ?? (x.stranger && !y.stranger ? y : x).name;
  const both = newEntity({
    name,
    stranger: given === undefined ? x.stranger && y.stranger : undefined,
    aliases: aliasesBeside(name, [...namesOf(x), ...namesOf(y)]),
    kind: x.kind,
    trust: higherTrust(x.trust, y.trust),
    highestTrust: higherTrust(x.highestTrust ?? x.trust, y.highestTrust),
    grant: intersectGrants(x.grant, y.grant),
    identifiers: [...x.identifiers, ...y.identifiers],
    relationships: [
      ...x.relationships,
      ...y.relationships.filter((one) => !x.relationships.some(isSameRelationship(one))),
    ],
    merger: {
      parents: [a.id, b.id],
      members: [...identitiesOf(a), ...identitiesOf(b)],
      limit: { trust: "admin", grant: FULL_GRANT },
    },
  });
  return atTrust(both, lowerTrust(x.trust, y.trust));
}
