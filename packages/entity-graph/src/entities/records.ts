import { type Artifact, bodyOf } from "@keelson/artifact-store";
import { type ArtifactRef, FULL_GRANT } from "@keelson/core-contracts";
import type { GraphReader, GraphWriter } from "../deps.js";
import { EntityChanged, EntityCreated } from "../events.js";
import { saveVersion } from "../storage/save-version.js";
import { BUILT_IN_ENTITIES, Entity, getEntityStatus, isEntityId } from "./entity.js";
import { indexEntity } from "./entity-index.js";

export interface StoredEntity {
  readonly id: string;
  readonly body: Entity;
  /** A built-in entity has none until it is changed. */
  readonly artifact?: Artifact;
}

/** Tags by which entities can be listed without reading every stranger. */
export const tag = {
  trust: (trust: Entity["trust"]) => `trust:${trust}`,
  known: "known",
  merger: "merger",
};

export function toStoredEntity(artifact: Artifact | undefined): StoredEntity | undefined {
  const body = bodyOf(Entity, artifact);
  return artifact && body && { id: artifact.id, body, artifact };
}

export async function loadEntity({ artifacts, reader }: GraphReader, id: string) {
  const stored = isEntityId(id) && toStoredEntity(await artifacts.get(reader, FULL_GRANT, id));
  const body = BUILT_IN_ENTITIES.get(id);
  return stored || (body && ({ id, body } as StoredEntity));
}

/** Loads the entity that an id stands for: the entity itself, or the one that it has been merged into. */
export async function loadCurrentEntity(
  from: GraphReader,
  id: string,
): Promise<StoredEntity | undefined> {
  const entity = await loadEntity(from, id);
  if (entity?.body.mergedInto) return loadCurrentEntity(from, entity.body.mergedInto);
  return entity?.body.merger?.isSplit ? undefined : entity;
}

/** Lists every id under which an entity has acted. */
export const listIdentities = ({ id, body }: StoredEntity) => [id, ...(body.merger?.members ?? [])];

export async function listTaggedEntities({ artifacts, reader }: GraphReader, capability: string) {
  const found: StoredEntity[] = [];
  const filter = { kind: Entity.kind, capability, latest: true };
  for await (const artifact of artifacts.list(reader, FULL_GRANT, filter)) {
    const entity = toStoredEntity(artifact);
    if (entity) found.push(entity);
  }
  return found;
}

/** Every active entity but the strangers. */
export async function listKnownEntities(from: GraphReader): Promise<StoredEntity[]> {
  const stored = await listTaggedEntities(from, tag.known);
  const unchanged = [...BUILT_IN_ENTITIES].filter(([id]) => !stored.some((one) => one.id === id));
  return [...unchanged.map(([id, body]) => ({ id, body })), ...stored];
}

export async function saveEntity(
  to: GraphWriter,
  id: string,
  body: Entity,
  parents?: readonly ArtifactRef[],
): Promise<StoredEntity> {
  const status = getEntityStatus(body);
  // A stranger with no identifier left is nobody.
  const isListed = status === "active" && !(body.stranger && body.identifiers.length === 0);
  const capabilities = [
    ...(body.merger ? [tag.merger] : []),
    ...(isListed ? [tag.trust(body.trust), ...(body.stranger ? [] : [tag.known])] : []),
  ];
  const { action } = body.change;
  const isNew = action === "create" || action === "discover" || parents !== undefined;
  const artifact = await saveVersion(
    to,
    Entity,
    { id, body, status, parents, capabilities },
    { type: isNew ? EntityCreated : EntityChanged, payload: { action, trust: body.trust } },
  );
  await indexEntity(to.tx, id, body);
  return { id, body, artifact };
}
