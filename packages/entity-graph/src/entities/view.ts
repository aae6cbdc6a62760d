import {
  type Caller,
  EntityKind,
  FULL_GRANT,
  Grant,
  mayKnowRelationship,
  Sensitivity,
  Trust,
  toIso,
} from "@keelson/core-contracts";
import { z } from "zod";
import { computeAccess } from "../access/authority.js";
import type { CallerReader, GraphReader } from "../deps.js";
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
import { filterVisible, hideOtherProjects, isVisible, toMembership } from "./visibility.js";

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

const mayKnow = (caller: Caller, a: StoredEntity, b: StoredEntity, sensitivity: Sensitivity) =>
  mayKnowRelationship(caller, [toMembership(a), toMembership(b)], sensitivity);

/** An entity, without the relationships and projects that the caller may not learn of. */
export async function buildEntityView(
  from: GraphReader,
  caller: Caller,
  entity: StoredEntity,
): Promise<EntityView> {
  const { id, artifact, body } = entity;
  const { name, aliases, kind, trust, formerTrust, grant } = body;
  const relationships: EntityView["relationships"] = [];
  for (const { relation, to, sensitivity } of body.relationships) {
    const other = await loadCurrentEntity(from, to);
    if (other && other.id !== id && mayKnow(caller, entity, other, sensitivity))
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
    grant: hideOtherProjects(caller, grant),
    access: hideOtherProjects(caller, computeAccess(body)),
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
  const relatedFrom = (await listKnownEntities(from)).flatMap((other) => {
    const { id, body } = other;
    return body.relationships
      .filter(({ to }) => ids.includes(to) && id !== entity.id)
      .filter(({ sensitivity }) => mayKnow(caller, other, entity, sensitivity))
      .map(({ relation, sensitivity }) => ({ relation, id, name: body.name, sensitivity }));
  });

  const history: z.infer<typeof Background>["history"] = [];
  for await (const artifact of from.artifacts.list(from.reader, FULL_GRANT, { ids })) {
    const body = toStoredEntity(artifact)?.body;
    if (!body) continue;
    const { id, version, createdAt, provenance } = artifact;
    const { actor } = provenance;
    const author = await loadEntity(from, actor);
    history.push({
      id,
      version,
      time: toIso(createdAt),
      actor,
      ...body.change,
      actorName: author && (await isVisible(from, caller, author)) ? author.body.name : undefined,
      name: body.name,
      trust: body.trust,
      access: hideOtherProjects(caller, computeAccess(body)),
      identifiers: body.identifiers.map((one) => Address.parse(one)),
    });
  }
  return { relatedFrom, history };
}

/** The active entities that the caller may know of: the built-in ones, and then the others in the order of their last change. */
export async function listEntities(
  from: CallerReader,
  { trust, limit, cursor: start }: { trust?: Trust; limit: number; cursor?: string },
) {
  const builtIn: StoredEntity[] = [];
  for (const id of start === undefined ? BUILT_IN_ENTITIES.keys() : []) {
    const entity = await loadEntity(from, id);
    if (entity && (trust === undefined || entity.body.trust === trust)) builtIn.push(entity);
  }

  const others: StoredEntity[] = [];
  let cursor = start;
  do {
    const page = await from.artifacts.query(from.reader, FULL_GRANT, {
      kind: Entity.kind,
      statuses: ["active"],
      latest: true,
      limit: limit - others.length,
      cursor,
      capability: trust && tag.trust(trust),
    });
    const stored = page.items
      .filter(({ id }) => !BUILT_IN_ENTITIES.has(id))
      .flatMap((artifact) => toStoredEntity(artifact) ?? []);
    others.push(...(await filterVisible(from, from.caller, stored)));
    cursor = page.cursor ?? undefined;
  } while (cursor !== undefined && others.length < limit);
  const entities = [...(await filterVisible(from, from.caller, builtIn)), ...others];
  return { entities, cursor: cursor ?? null };
}
