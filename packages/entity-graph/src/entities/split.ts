import { intersectGrants, pickLowerTrust } from "@keelson/core-contracts";
import type { GraphWriter } from "../deps.js";
import { revokeEntityKeys } from "../keys/change-key.js";
import { applyTrust } from "./change-access.js";
import { buildEntityRefusal, changeEntity, type EntityRequest } from "./change-entity.js";
import { dedupeAliases } from "./describe-entity.js";
import { type Entity, type EntityChange, listNames, matchesAddress } from "./entity.js";
import { findEntity } from "./find-entity.js";
import { isSameRelationship } from "./merge.js";
import { listKnownEntities, loadEntity, type StoredEntity, saveEntity } from "./records.js";

type MergerLimit = NonNullable<Entity["merger"]>["limit"];

/**
 * Undoes the last merge. Access that was removed since the merge stays removed. Access that was
 * added is dropped, because nobody can tell which parent it was meant for. Names and relationships
 * give no access, so new ones go to the first parent.
 */
export async function splitEntity(to: GraphWriter, request: EntityRequest) {
  const merged = await findEntity(to, request.entity);
  const { merger, name, identifiers } = merged.body;
  if (!merger)
    throw buildEntityRefusal(`${name} was not made by a merge, so there is nothing to split.`);
  const change = { action: "split", reason: request.reason } as const;
  await changeEntity(to, merged, change, { merger: { ...merger, isSplit: true } });

  const parents: StoredEntity[] = [];
  for (const id of merger.parents) parents.push(...[(await loadEntity(to, id)) ?? []].flat());
  const entities: StoredEntity[] = [];
  for (const parent of parents) {
    const own = restoreParent(parent.body, merged.body, merger.limit);
    const body =
      parent === parents[0] ? addNewNamesAndRelationships(own, merged.body, parents) : own;
    entities.push(await changeEntity(to, parent, change, body));
  }
  await redirectRelationships(to, merged.id, merger.parents[0], change);

  const unbound = identifiers.filter(({ boundTo }) => boundTo === merged.id);
  return { entities, unbound, revokedKeys: await revokeEntityKeys(to, merged.id) };
}

function restoreParent(parent: Entity, merged: Entity, limit: MergerLimit): Entity {
  const within = ({ trust, grant }: MergerLimit) => ({
    trust: pickLowerTrust(trust, limit.trust),
    grant: intersectGrants(grant, limit.grant),
  });
  const { trust, grant } = within(parent);
  return {
    ...applyTrust(parent, trust),
    grant,
    mergedInto: undefined,
    merger: parent.merger && { ...parent.merger, limit: within(parent.merger.limit) },
    identifiers: parent.identifiers.filter(
      (own) => merged.identifiers.find(matchesAddress(own))?.boundTo === own.boundTo,
    ),
    relationships: parent.relationships.flatMap(
      (own) => merged.relationships.find(isSameRelationship(own)) ?? [],
    ),
  };
}

function addNewNamesAndRelationships(
  first: Entity,
  merged: Entity,
  parents: readonly StoredEntity[],
): Entity {
  const before = parents.map(({ body }) => body);
  const names = listNames(merged).filter(
    (name) => !before.some((one) => one.name === name || one.aliases.includes(name)),
  );
  const relationships = merged.relationships.filter(
    (added) => !before.some((one) => one.relationships.some(isSameRelationship(added))),
  );
  return {
    ...first,
    stranger: names.length + relationships.length > 0 ? undefined : first.stranger,
    aliases: dedupeAliases(first.name, [...first.aliases, ...names]),
    relationships: [...first.relationships, ...relationships],
  };
}

/**
 * Points other entities' relationships at `toward`. That only keeps them valid, so the caller needs
 * no authority over those entities.
 */
async function redirectRelationships(
  to: GraphWriter,
  from: string,
  toward: string,
  change: EntityChange,
) {
  for (const { id, body } of await listKnownEntities(to)) {
    if (!body.relationships.some((one) => one.to === from)) continue;
    const relationships = body.relationships.map((one) =>
      one.to === from ? { ...one, to: toward } : one,
    );
    await saveEntity(to, id, { ...body, relationships, change });
  }
}
