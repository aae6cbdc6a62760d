import { intersectGrants } from "@keelson/core-contracts";
import { lowerTrust } from "@keelson/core-contracts/internal";
import type { Writing } from "../deps.js";
import { revokeKeysOf } from "../keys/change-key.js";
import { atTrust } from "./change-access.js";
import { changeEntity, refused } from "./change-entity.js";
import { aliasesBeside } from "./describe-entity.js";
import { type Change, type Entity, isAt, namesOf } from "./entity.js";
import { findEntity } from "./find-entity.js";
import { isSameRelationship } from "./merge.js";
import { knownEntities, loadEntity, type Stored, saveEntity } from "./records.js";

type Limit = NonNullable<Entity["merger"]>["limit"];

/**
 * Undoes the last merge. What was taken away since stays away, and what was given since is not
 * passed on, because nobody can tell for which of the two it was meant. Names and relationships
 * give no access, so new ones go to the first parent.
 */
export async function split(to: Writing, request: { entity: string; reason?: string }) {
  const merged = await findEntity(to, request.entity);
  const { merger, name, identifiers } = merged.body;
  if (!merger) throw refused(`${name} was not made by a merge, so there is nothing to split.`);
  const change = { action: "split", reason: request.reason } as const;
  await changeEntity(to, merged, change, { merger: { ...merger, isSplit: true } });

  const parents: Stored[] = [];
  for (const id of merger.parents) parents.push(...[(await loadEntity(to, id)) ?? []].flat());
  const entities: Stored[] = [];
  for (const parent of parents) {
    const own = restored(parent.body, merged.body, merger.limit);
    const body = parent === parents[0] ? withWhatIsNew(own, merged.body, parents) : own;
    entities.push(await changeEntity(to, parent, change, body));
  }
  await redirect(to, merged.id, merger.parents[0], change);

  const unbound = identifiers.filter(({ boundTo }) => boundTo === merged.id);
  return { entities, unbound, revokedKeys: await revokeKeysOf(to, merged.id) };
}

function restored(parent: Entity, merged: Entity, limit: Limit): Entity {
  const within = ({ trust, grant }: Limit) => ({
    trust: lowerTrust(trust, limit.trust),
    grant: intersectGrants(grant, limit.grant),
  });
  const { trust, grant } = within(parent);
  return {
    ...atTrust(parent, trust),
    grant,
    mergedInto: undefined,
    merger: parent.merger && { ...parent.merger, limit: within(parent.merger.limit) },
    identifiers: parent.identifiers.filter(
      (own) => merged.identifiers.find(isAt(own))?.boundTo === own.boundTo,
    ),
    relationships: parent.relationships.flatMap(
      (own) => merged.relationships.find(isSameRelationship(own)) ?? [],
    ),
  };
}

function withWhatIsNew(first: Entity, merged: Entity, parents: readonly Stored[]): Entity {
  const before = parents.map(({ body }) => body);
  const names = namesOf(merged).filter(
    (name) => !before.some((one) => one.name === name || one.aliases.includes(name)),
  );
  const relationships = merged.relationships.filter(
    (added) => !before.some((one) => one.relationships.some(isSameRelationship(added))),
  );
  return {
    ...first,
    stranger: names.length + relationships.length > 0 ? undefined : first.stranger,
    aliases: aliasesBeside(first.name, [...first.aliases, ...names]),
    relationships: [...first.relationships, ...relationships],
  };
}

/** Others' relationships are only kept whole, so this needs no reach over them. */
async function redirect(to: Writing, from: string, toward: string, change: Change) {
  for (const { id, body } of await knownEntities(to)) {
    if (!body.relationships.some((one) => one.to === from)) continue;
    const relationships = body.relationships.map((one) =>
      one.to === from ? { ...one, to: toward } : one,
    );
    await saveEntity(to, id, { ...body, relationships, change });
  }
}
