import { mayKnowRelationship, type Sensitivity } from "@keelson/core-contracts";
import type { GraphWriter } from "../deps.js";
import { buildEntityRefusal, changeEntity, type EntityRequest } from "./change-entity.js";
import { foldName, listNames, type Relationship } from "./entity.js";
import { findEntity } from "./find-entity.js";
import { listIdentities, type StoredEntity } from "./records.js";
import { toMembership } from "./visibility.js";

/* Names and relationships help to find people and what is said of them. They give no access. */

/** Removes repeats from `names`, and any spelling of `name` itself. */
export const dedupeAliases = (name: string, names: readonly string[]) =>
  names.filter((one, at) => ![name, ...names.slice(0, at)].map(foldName).includes(foldName(one)));

/** Unless aliases are given too, an old name becomes one, since memories go on using it. */
export async function rename(
  to: GraphWriter,
  request: EntityRequest & { name?: string; aliases?: readonly string[] },
) {
  const entity = await findEntity(to, request.entity);
  const { body, id } = entity;
  const { name = body.name, aliases = listNames(body).filter((one) => one !== id) } = request;
  return changeEntity(
    to,
    entity,
    { action: "edit", reason: request.reason },
    { name, aliases: dedupeAliases(name, aliases), stranger: undefined },
  );
}

type RelationRequest = EntityRequest & { readonly relation: string; readonly other: string };

export async function relate(
  to: GraphWriter,
  request: RelationRequest & { sensitivity: Sensitivity },
) {
  const { relation, sensitivity, reason } = request;
  const [entity, other] = await findBothEntities(to, request);
  if (entity.id === other.id) throw buildEntityRefusal("Those are one and the same entity.");
  const stranger = [entity, other].find(({ body }) => body.stranger);
  if (stranger)
    throw buildEntityRefusal(
      `${stranger.id} is a stranger. Elevate or name them first: keelson entity edit`,
    );

  const before = entity.body.relationships;
  const isIt = isRelation(relation, other);
  const relationships = before.some(isIt)
    ? before.map((one) => (isIt(one) ? { ...one, sensitivity } : one))
    : [...before, { relation, to: other.id, sensitivity }];
  return changeEntity(to, entity, { action: "relate", reason }, { relationships });
}

export async function unrelate(to: GraphWriter, request: RelationRequest) {
  const [entity, other] = await findBothEntities(to, request);
  const between = [toMembership(entity), toMembership(other)] as const;
  const isIt = (one: Relationship) =>
    isRelation(request.relation, other)(one) &&
    mayKnowRelationship(to.caller, between, one.sensitivity);
  const relationships = entity.body.relationships.filter((one) => !isIt(one));
  if (relationships.length === entity.body.relationships.length)
    throw buildEntityRefusal(
      `${other.body.name} is not ${entity.body.name}'s ${request.relation}.`,
    );
  const change = { action: "unrelate", reason: request.reason } as const;
  return changeEntity(to, entity, change, { relationships });
}

const findBothEntities = async (to: GraphWriter, { entity, other }: RelationRequest) =>
  [await findEntity(to, entity), await findEntity(to, other)] as const;

const isRelation = (relation: string, other: StoredEntity) => (one: Relationship) =>
  foldName(one.relation) === foldName(relation) && listIdentities(other).includes(one.to);
