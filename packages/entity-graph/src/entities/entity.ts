import { defineArtifactKind } from "@keelson/artifact-store";
import {
  type Caller,
  EntityKind,
  Grant,
  Id,
  LOCAL_AGENT,
  Name,
  OWNER,
  Sensitivity,
  Trust,
} from "@keelson/core-contracts";
import { z } from "zod";
import { ChannelName, Reason } from "../channels/channel.js";

export const EntityAction = z.enum([
  ...["create", "discover", "edit", "elevate", "demote", "grant"],
  ...["bind", "unbind", "relate", "unrelate", "merge", "split"],
] as const);

export const Identifier = z.strictObject({
  channel: ChannelName,
  identifier: Name,
  /** The entity that it was bound to, which a merge does not change. */
  boundTo: Id,
});
type Identifier = z.infer<typeof Identifier>;

export type Address = Pick<Identifier, "channel" | "identifier">;

export const matchesAddress = (address: Address) => (other: Address) =>
  other.channel === address.channel && other.identifier === address.identifier;

/** `{ relation: "sister", to: ben }` on Ana says that Ana's sister is Ben. It gives no access. */
const Relationship = z.strictObject({ relation: Name, to: Id, sensitivity: Sensitivity });
export type Relationship = z.infer<typeof Relationship>;

export const Entity = defineArtifactKind({
  kind: "entity",
  body: z.strictObject({
    name: Name,
    /** The entity has only the name that it gave itself, so it cannot be looked up by name. */
    stranger: z.literal(true).optional(),
    aliases: z.array(Name).max(100),
    kind: EntityKind,
    trust: Trust,
    /** The trust before the last demotion or merge that lowered it. Elevating can restore this. */
    formerTrust: Trust.optional(),
    /** The highest trust that the entity has ever had. It is set only while the current trust is lower. */
    highestTrust: Trust.optional(),
    /** The entity's access is this grant, limited by the ceiling of its trust. */
    grant: Grant,
    identifiers: z.array(Identifier).max(100),
    relationships: z.array(Relationship).max(500),
    /** Set on an entity that was made by merging two others. */
    merger: z
      .strictObject({
        parents: z.tuple([Id, Id]),
        /** The parents, their parents, and so on. */
        members: z.array(Id).max(100),
        /** What has been taken away since the merge, so that a split does not give it back. */
        limit: z.strictObject({ trust: Trust, grant: Grant }),
        isSplit: z.literal(true).optional(),
      })
      .optional(),
    mergedInto: Id.optional(),
    /** The strangers whose identifiers this entity took over, and who were therefore the same person. */
    formerlySeenAs: z.array(Id).max(1000).optional(),
    change: z.strictObject({ action: EntityAction, reason: Reason }),
  }),
  lifecycle: { active: [], merged: [], split: [] },
  collectable: [],
});
export type Entity = z.infer<typeof Entity.body>;
export type EntityChange = Entity["change"];

export const buildEntity = (
  fields: Pick<Entity, "name" | "kind" | "trust" | "grant"> & Partial<Entity>,
): Entity => ({
  aliases: [],
  identifiers: [],
  relationships: [],
  change: { action: "create" },
  ...fields,
});

const toBuiltInEntry = ({ entityId, kind, trust, grant }: Caller) =>
  [entityId, buildEntity({ name: entityId, kind, trust, grant })] as const;

/** These exist in every store, and have no version until they are changed. */
export const BUILT_IN_ENTITIES: ReadonlyMap<string, Entity> = new Map(
  [OWNER, LOCAL_AGENT].map(toBuiltInEntry),
);

export const isEntityId = (id: string) => /^ent_\w{1,100}$/.test(id) || BUILT_IN_ENTITIES.has(id);

export const getEntityStatus = ({ merger, mergedInto }: Entity) =>
  merger?.isSplit ? "split" : mergedInto ? "merged" : "active";

/** Lists the names by which an entity can be found. */
export const listNames = ({ name, stranger, aliases }: Entity) =>
  stranger ? aliases : [name, ...aliases];

/** Normalises a name, so that spellings which differ only in case, spacing or Unicode form are equal. */
export const foldName = (name: string) => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
