import {
  FULL_GRANT,
  intersectGrants,
  pickHigherTrust,
  pickLowerTrust,
} from "@keelson/core-contracts";
import { requireAuthority } from "../access/authority.js";
import type { GraphWriter } from "../deps.js";
import { applyTrust } from "./change-access.js";
import { buildEntityRefusal, changeEntity, type EntityRequest } from "./change-entity.js";
import { dedupeAliases } from "./describe-entity.js";
import {
  BUILT_IN_ENTITIES,
  buildEntity,
  type Entity,
  listNames,
  type Relationship,
} from "./entity.js";
import { findEntity } from "./find-entity.js";
import { listIdentities, type StoredEntity, saveEntity } from "./records.js";

export const isSameRelationship = (a: Relationship) => (b: Relationship) =>
  a.relation === b.relation && a.to === b.to;

/** Makes a third entity from two. Both are kept, and their ids resolve to the new entity until it is split. */
export async function mergeEntities(
  to: GraphWriter,
  request: EntityRequest & { other: string; name?: string },
): Promise<StoredEntity> {
  const [a, b] = [await findEntity(to, request.entity), await findEntity(to, request.other)];
  if (a.id === b.id) throw buildEntityRefusal("Those are one and the same entity.");
  const builtIn = [a, b].find(({ id }) => BUILT_IN_ENTITIES.has(id));
  if (builtIn)
    throw buildEntityRefusal(
      `${builtIn.id} is built in. Give it the identifier with: keelson entity bind`,
    );
  if (a.body.kind !== b.body.kind)
    throw buildEntityRefusal(
      `Only entities of one kind merge, and these are ${a.body.kind} and ${b.body.kind}.`,
    );

  const id = to.ids("ent");
  const change = { action: "merge", reason: request.reason } as const;
  const body = { ...buildMerger(a, b, request.name), change };
  requireAuthority(to.caller, body);
  for (const parent of [a, b]) await changeEntity(to, parent, change, { mergedInto: id });
  const parents = [a, b].flatMap(({ artifact }) => artifact ?? []);
  return saveEntity(to, id, body, parents);
}

/** The merged entity has the lower trust of the two, and only what both were granted. */
function buildMerger(a: StoredEntity, b: StoredEntity, given: string | undefined): Entity {
  const [x, y] = [a.body, b.body];
  const name = given ?? (x.stranger && !y.stranger ? y : x).name;
  const both = buildEntity({
    name,
    stranger: given === undefined ? x.stranger && y.stranger : undefined,
    aliases: dedupeAliases(name, [...listNames(x), ...listNames(y)]),
    kind: x.kind,
    trust: pickHigherTrust(x.trust, y.trust),
    highestTrust: pickHigherTrust(x.highestTrust ?? x.trust, y.highestTrust),
    grant: intersectGrants(x.grant, y.grant),
    identifiers: [...x.identifiers, ...y.identifiers],
    relationships: [
      ...x.relationships,
      ...y.relationships.filter((one) => !x.relationships.some(isSameRelationship(one))),
    ],
    merger: {
      parents: [a.id, b.id],
      members: [...listIdentities(a), ...listIdentities(b)],
      limit: { trust: "admin", grant: FULL_GRANT },
    },
  });
  return applyTrust(both, pickLowerTrust(x.trust, y.trust));
}
