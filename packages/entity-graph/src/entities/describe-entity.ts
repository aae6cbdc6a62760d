import type { Sensitivity } from "@keelson/core-contracts";
import type { Writing } from "../deps.js";
import { changeEntity, refused } from "./change-entity.js";
import { fold, namesOf, type Relationship } from "./entity.js";
import { findEntity } from "./find-entity.js";
import { identitiesOf, type Stored } from "./records.js";

/* Names and relationships help to find people and what is said of them. They give no access. */

interface Request {
  readonly entity: string;
  readonly reason?: string;
}

/** Each of the names once, and not `name` itself. */
export const aliasesBeside = (name: string, names: readonly string[]) =>
  names.filter((one, at) => ![name, ...names.slice(0, at)].map(fold).includes(fold(one)));

/** Unless aliases are given too, an old name becomes one, since memories go on using it. */
export async function rename(
  to: Writing,
  request: Request & { name?: string; aliases?: readonly string[] },
) {
  const entity = await findEntity(to, request.entity);
  const { body, id } = entity;
  const { name = body.name, aliases = namesOf(body).filter((one) => one !== id) } = request;
  return changeEntity(
    to,
    entity,
    { action: "edit", reason: request.reason },
    { name, aliases: aliasesBeside(name, aliases), stranger: undefined },
  );
}

type Relating = Request & { readonly relation: string; readonly other: string };

export async function relate(to: Writing, request: Relating & { sensitivity: Sensitivity }) {
  const { relation, sensitivity, reason } = request;
  const [entity, other] = await bothOf(to, request);
  if (entity.id === other.id) throw refused("Those are one and the same entity.");
  const stranger = [entity, other].find(({ body }) => body.stranger);
  if (stranger)
    throw refused(`${stranger.id} is a stranger. Elevate or name them first: keelson entity edit`);

  const before = entity.body.relationships;
  const isIt = isRelation(relation, other);
  const relationships = before.some(isIt)
    ? before.map((one) => (isIt(one) ? { ...one, sensitivity } : one))
    : [...before, { relation, to: other.id, sensitivity }];
  return changeEntity(to, entity, { action: "relate", reason }, { relationships });
}

export async function unrelate(to: Writing, request: Relating) {
  const [entity, other] = await bothOf(to, request);
  const isIt = isRelation(request.relation, other);
  const relationships = entity.body.relationships.filter((one) => !isIt(one));
  if (relationships.length === entity.body.relationships.length)
    throw refused(`${other.body.name} is not ${entity.body.name}'s ${request.relation}.`);
  const change = { action: "unrelate", reason: request.reason } as const;
  return changeEntity(to, entity, change, { relationships });
}

const bothOf = async (to: Writing, { entity, other }: Relating) =>
  [await findEntity(to, entity), await findEntity(to, other)] as const;

const isRelation = (relation: string, other: Stored) => (one: Relationship) =>
  fold(one.relation) === fold(relation) && identitiesOf(other).includes(one.to);
