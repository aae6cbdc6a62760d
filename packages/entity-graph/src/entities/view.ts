import {
  type Caller,
  EntityKind,
  FULL_GRANT,
  Grant,
  isWithinCeiling,
  Sensitivity,
  Trust,
  toIso,
} from "@keelson/core-contracts";
import { z } from "zod";
import { computeAccess } from "../access/authority.js";
import type { GraphReader } from "../deps.js";
import { BUILT_IN_ENTITIES, Entity, EntityAction, Identifier } from "./entity.js";
import {
  listIdentities,
  listKnownEntities,
  loadCurrentEntity,
  loadEntity,
  type StoredEntity,
  tag,
  toStoredEntity,
} from "./records.js";

export const Address = z.object(Identifier.omit({ boundTo: true }).shape);

const Relationship = z.object({
  relation: z.string(),
  id: z.string(),
  name: z.string(),
  sensitivity: Sensitivity,
});

export const EntityView = z.object({
  id: z.string(),
  version: z.string().nullable().describe("Null for a built-in entity that has not been changed."),
  name: z.string(),
  stranger: z.boolean().describe("It has only the name that it gave itself."),
  aliases: z.array(z.string()),
  kind: EntityKind,
  trust: Trust,
  formerTrust: Trust.optional().describe("What elevating it would give back."),
  grant: Grant,
  access: Grant.describe("As much of its grant as its trust allows."),
  identifiers: z.array(Address),
  relationships: z.array(Relationship),
  parents: z.array(z.string()).optional().describe("The two that were merged to make it."),
});
export type EntityView = z.infer<typeof EntityView>;

/** An entity, without the relationships that are above the caller's ceiling. */
export async function buildEntityView(
  from: GraphReader,
  caller: Caller,
  entity: StoredEntity,
): Promise<EntityView> {
  const { id, artifact, body } = entity;
  const { name, aliases, kind, trust, formerTrust, grant } = body;
  const relationships: EntityView["relationships"] = [];
  for (const { relation, to, sensitivity } of body.relationships) {
    const other =
      isWithinCeiling(caller.grant.sensitivity, sensitivity) && (await loadCurrentEntity(from, to));
    if (other && other.id !== id)
      relationships.push({ relation, id: other.id, name: other.body.name, sensitivity });
  }
  return {
    id,
    version: artifact?.version ?? null,
    name,
    stranger: body.stranger === true,
    aliases,
    kind,
    trust,
    formerTrust,
    grant,
    access: computeAccess(body),
    identifiers: body.identifiers.map(({ channel, identifier }) => ({ channel, identifier })),
    relationships,
    parents: body.merger?.parents,
  };
}

export const Background = z.object({
  relatedFrom: z.array(Relationship).describe("Those whose relation it is."),
  history: z
    .array(
      z.object({
        id: z.string(),
        version: z.string(),
        time: z.iso.datetime(),
        actor: z.string(),
        actorName: z.string().optional(),
        action: EntityAction,
        reason: z.string().optional(),
        name: z.string(),
        trust: Trust,
        access: Grant,
        identifiers: z.array(Address),
      }),
    )
    .describe("Every version, its parents' too, oldest first."),
});

export async function readBackground(from: GraphReader, caller: Caller, entity: StoredEntity) {
  const ids = listIdentities(entity);
  const relatedFrom = (await listKnownEntities(from)).flatMap(({ id, body }) =>
    body.relationships
      .filter(({ to }) => ids.includes(to) && id !== entity.id)
      .filter(({ sensitivity }) => isWithinCeiling(caller.grant.sensitivity, sensitivity))
      .map(({ relation, sensitivity }) => ({ relation, id, name: body.name, sensitivity })),
  );

  const history: z.infer<typeof Background>["history"] = [];
  for await (const artifact of from.artifacts.list(from.reader, FULL_GRANT, { ids })) {
    const body = toStoredEntity(artifact)?.body;
    if (!body) continue;
    const { id, version, createdAt, provenance } = artifact;
    const { actor } = provenance;
    history.push({
      id,
      version,
      time: toIso(createdAt),
      actor,
      ...body.change,
      actorName: (await loadEntity(from, actor))?.body.name,
      name: body.name,
      trust: body.trust,
      access: computeAccess(body),
      identifiers: body.identifiers.map((one) => Address.parse(one)),
    });
  }
  return { relatedFrom, history };
}

/** The active entities: the built-in ones, and then the others in the order of their last change. */
export async function listEntities(
  from: GraphReader,
  { trust, limit, cursor }: { trust?: Trust; limit: number; cursor?: string },
) {
  const page = await from.artifacts.query(from.reader, FULL_GRANT, {
    kind: Entity.kind,
    statuses: ["active"],
    latest: true,
    limit,
    cursor,
    capability: trust && tag.trust(trust),
  });
  const entities: StoredEntity[] = [];
  for (const id of cursor === undefined ? BUILT_IN_ENTITIES.keys() : []) {
    const entity = await loadEntity(from, id);
    if (entity && (trust === undefined || entity.body.trust === trust)) entities.push(entity);
  }
  const others = page.items.filter(({ id }) => !BUILT_IN_ENTITIES.has(id));
  entities.push(...others.flatMap((artifact) => toStoredEntity(artifact) ?? []));
  return { entities, cursor: page.cursor };
}
