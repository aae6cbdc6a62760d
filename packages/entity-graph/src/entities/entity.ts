import { defineArtifactKind } from "@keelson/artifact-store";
import { type Caller, Grant, OWNER } from "@keelson/core-contracts";
import {
  EntityKind,
  Id,
  LOCAL_AGENT,
  Name,
  Sensitivity,
  Trust,
} from "@keelson/core-contracts/internal";
import { z } from "zod";
import { ChannelName, Reason } from "../channels/channel.js";

export const Action = z.enum([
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

export const isAt = (address: Address) => (other: Address) =>
  other.channel === address.channel && other.identifier === address.identifier;

/** `{ relation: "sister", to: ben }` on Ana says that Ana's sister is Ben. It gives no access. */
const Relationship = z.strictObject({ relation: Name, to: Id, sensitivity: Sensitivity });
export type Relationship = z.infer<typeof Relationship>;

export const Entity = defineArtifactKind({
  kind: "entity",
  body: z.strictObject({
    name: Name,
    /** It has only the name that it gave itself, so nothing finds it by that. */
    stranger: z.literal(true).optional(),
    aliases: z.array(Name).max(100),
    kind: EntityKind,
    trust: Trust,
    /** What it had before the last demotion or merge that lowered it, and can be given back. */
    formerTrust: Trust.optional(),
    /** The most that it has had, until it has that again. */
    highestTrust: Trust.optional(),
    /** It holds as much of this as its trust allows. */
    grant: Grant,
    identifiers: z.array(Identifier).max(100),
    relationships: z.array(Relationship).max(500),
    /** For one that was made by a merge. */
    merger: z
      .strictObject({
        parents: z.tuple([Id, Id]),
        /** Those, and theirs, and so on. */
        members: z.array(Id).max(100),
        /** What has been taken away since the merge, so that a split does not give it back. */
        limit: z.strictObject({ trust: Trust, grant: Grant }),
        isSplit: z.literal(true).optional(),
      })
      .optional(),
    mergedInto: Id.optional(),
    /** The strangers whose identifiers it took, who were therefore this same person. */
    formerlySeenAs: z.array(Id).max(1000).optional(),
    change: z.strictObject({ action: Action, reason: Reason }),
  }),
  lifecycle: { active: [], merged: [], split: [] },
  collectable: [],
});
export type Entity = z.infer<typeof Entity.body>;
export type Change = Entity["change"];

export const newEntity = (
  fields: Pick<Entity, "name" | "kind" | "trust" | "grant"> & Partial<Entity>,
): Entity => ({
  aliases: [],
  identifiers: [],
  relationships: [],
  change: { action: "create" },
  ...fields,
});

const builtIn = ({ entityId, kind, trust, grant }: Caller) =>
  [entityId, newEntity({ name: entityId, kind, trust, grant })] as const;

/** These exist in every store, and have no version until they are changed. */
export const BUILT_IN_ENTITIES: ReadonlyMap<string, Entity> = new Map(
  [OWNER, LOCAL_AGENT].map(builtIn),
);

export const isEntityId = (id: string) => /^ent_\w{1,100}$/.test(id) || BUILT_IN_ENTITIES.has(id);

export const statusOf = ({ merger, mergedInto }: Entity) =>
  merger?.isSplit ? "split" : mergedInto ? "merged" : "active";

/** The names by which it can be found. */
export const namesOf = ({ name, stranger, aliases }: Entity) =>
  stranger ? aliases : [name, ...aliases];

/** Equal for two spellings of one name. */
export const fold = (name: string) => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
