import { type Artifact, bodyOf } from "@keelson/artifact-store";
import { FULL_GRANT } from "@keelson/core-contracts";
import type { ArtifactRef } from "@keelson/core-contracts/internal";
import type { Reading, Writing } from "../deps.js";
import { EntityChanged, EntityCreated } from "../events.js";
import { saveVersion } from "../storage/save-version.js";
import { BUILT_IN_ENTITIES, Entity, isEntityId, statusOf } from "./entity.js";
import { indexEntity } from "./entity-index.js";

export interface Stored {
  readonly id: string;
  readonly body: Entity;
  /** A built-in entity has none until it is changed. */
  readonly artifact?: Artifact;
}

/** What entities can be listed by, without reading every stranger. */
export const tag = {
  trust: (trust: Entity["trust"]) => `trust:${trust}`,
  known: "known",
  merger: "merger",
};

export function storedOf(artifact: Artifact | undefined): Stored | undefined {
  const body = bodyOf(Entity, artifact);
  return artifact && body && { id: artifact.id, body, artifact };
}

export async function loadEntity({ artifacts, reader }: Reading, id: string) {
  const stored = isEntityId(id) && storedOf(await artifacts.get(reader, FULL_GRANT, id));
  const body = BUILT_IN_ENTITIES.get(id);
  return stored || (body && ({ id, body } as Stored));
}

/** Who an id stands for now: the entity itself, or what it has been merged into. */
export async function currentEntity(from: Reading, id: string): Promise<Stored | undefined> {
  const entity = await loadEntity(from, id);
  if (entity?.body.mergedInto) return currentEntity(from, entity.body.mergedInto);
  return entity?.body.merger?.isSplit ? undefined : entity;
}

/** Every id under which it has acted. */
export const identitiesOf = ({ id, body }: Stored) => [id, ...(body.merger?.members ?? [])];

export async function entitiesTagged({ artifacts, reader }: Reading, capability: string) {
  const found: Stored[] = [];
  const filter = { kind: Entity.kind, capability, latest: true };
  for await (const artifact of artifacts.list(reader, FULL_GRANT, filter)) {
    const entity = storedOf(artifact);
    if (entity) found.push(entity);
  }
  return found;
}

/** Every active entity but the strangers. */
export async function knownEntities(from: Reading): Promise<Stored[]> {
  const stored = await entitiesTagged(from, tag.known);
  const unchanged = [...BUILT_IN_ENTITIES].filter(([id]) => !stored.some((one) => one.id === id));
  return [...unchanged.map(([id, body]) => ({ id, body })), ...stored];
}

export async function saveEntity(
  to: Writing,
  id: string,
  body: Entity,
  parents?: readonly ArtifactRef[],
): Promise<Stored> {
  const status = statusOf(body);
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
