import { EntityKind, FULL_GRANT, Name, Sensitivity, Trust } from "@keelson/core-contracts";
import { z } from "zod";
import { requireCallerHolds } from "../access/authority.js";
import { GrantChange, toGrantParts } from "../access/grant-change.js";
import { Activity, readActivity } from "../activity/activity.js";
import { RuntimeContext, readChannelContext, readOwnContext } from "../callers/runtime-context.js";
import { ChannelName, Reason } from "../channels/channel.js";
import type { GraphWriter } from "../deps.js";
import { changeGrant, demote, elevate } from "../entities/change-access.js";
import { addEntity } from "../entities/change-entity.js";
import { dedupeAliases, relate, rename, unrelate } from "../entities/describe-entity.js";
import { buildEntity, Entity } from "../entities/entity.js";
import { EntityRef, findEntity } from "../entities/find-entity.js";
import { bindIdentifier, unbindIdentifier } from "../entities/identifiers.js";
import { mergeEntities } from "../entities/merge.js";
import { listIdentities, type StoredEntity } from "../entities/records.js";
import { splitEntity } from "../entities/split.js";
import {
  Address,
  Background,
  buildEntityView,
  EntityView,
  listEntities,
  readBackground,
} from "../entities/view.js";
import { hideOtherProjects } from "../entities/visibility.js";
import { KeySummary, listKeys } from "../keys/list-keys.js";
import { defineGraphOperation, readWithActivity, toWriteHandler } from "./operation.js";

const read = { permission: "entities:manage", effect: "read" } as const;
const write = {
  permission: "entities:manage",
  effect: "write",
  atomic: true,
  output: EntityView,
} as const;
/** Builds a handler that makes a change, and returns a view of the changed entity. */
const changeAndView = <Input>(work: (to: GraphWriter, input: Input) => Promise<StoredEntity>) =>
  toWriteHandler(async (to, input: Input) => buildEntityView(to, to.caller, await work(to, input)));

const EntityInput = z.strictObject({ entity: EntityRef, reason: Reason });
const IdentifierInput = EntityInput.extend({
  channel: ChannelName.describe("The channel's name."),
  identifier: Name.describe("Who they are there, such as a Discord user's id."),
});
const RelationInput = EntityInput.extend({
  relation: Name.describe("What the other is to them, such as sister or manager."),
  other: EntityRef,
});
const aliases = Entity.body.shape.aliases.optional();

/** The operations on entities, for a host to serve. Each runs with `{ entities }`, an `EntityGraph`. */
export const entityOperations = {
  whoami: defineGraphOperation({
    name: "whoami",
    summary: "Show who Keelson takes you for, and what you may do.",
    effect: "read",
    input: z.strictObject({}),
    output: RuntimeContext,
    run: (context) => readWithActivity(context, (from) => readOwnContext(from, context.caller)),
  }),

  entityList: defineGraphOperation({
    name: "entity_list",
    summary: "List the people, agents and services that are known, and the strangers.",
    ...read,
    input: z.strictObject({
      trust: Trust.optional().describe("Only those with this trust."),
      limit: z.int().min(1).max(1000).default(100).describe("The most, beside the built-in two."),
      cursor: z.string().optional().describe("Where the last page ended."),
    }),
    output: z.object({
      entities: z.array(EntityView.extend(Activity.shape)),
      cursor: z.string().nullable(),
    }),
    run: (context, input) =>
      readWithActivity(context, async (from) => {
        const { entities: page, cursor } = await listEntities(from, input);
        const entities = [];
        for (const entity of page) {
          const view = await buildEntityView(from, context.caller, entity);
          entities.push({ ...view, ...(await readActivity(from, context.caller, entity)) });
        }
        return { entities, cursor };
      }),
  }),

  entityShow: defineGraphOperation({
    name: "entity_show",
    summary: "Show an entity, with its keys, its activity and every version.",
    ...read,
    input: z.strictObject({ entity: EntityRef }),
    output: EntityView.extend({
      ...Activity.shape,
      ...Background.shape,
      keys: z.array(KeySummary),
    }),
    run: (context, input) =>
      readWithActivity(context, async (from) => {
        const [{ caller }, entity] = [context, await findEntity(from, input.entity)];
        const keys = await listKeys(from, listIdentities(entity));
        return {
          ...(await buildEntityView(from, caller, entity)),
          ...(await readActivity(from, caller, entity)),
          ...(await readBackground(from, caller, entity)),
          keys: keys.map((key) => ({ ...key, grant: hideOtherProjects(caller, key.grant) })),
        };
      }),
  }),

  entityContext: defineGraphOperation({
    name: "entity_context",
    summary: "Show what an entity may do on one channel.",
    ...read,
    input: IdentifierInput.pick({ entity: true, channel: true }),
    output: RuntimeContext,
    run: (context, { entity, channel }) =>
      readWithActivity(context, (from) =>
        readChannelContext(from, context.caller, entity, channel),
      ),
  }),

  entityCreate: defineGraphOperation({
    name: "entity_create",
    summary: "Add a person, an agent or a service.",
    ...write,
    input: z.strictObject({
      name: Name.describe("What they are called."),
      kind: EntityKind.default("person").describe("What they are."),
      trust: Trust.default("untrusted").describe("How far they are trusted."),
      aliases: aliases.describe("Their other names."),
      ...GrantChange.shape,
      reason: Reason,
    }),
    run: changeAndView((to, { name, kind, trust, aliases = [], reason, ...given }) => {
      const parts = toGrantParts(given);
      requireCallerHolds(to.caller, parts);
      const body = buildEntity({
        name,
        kind,
        trust,
        aliases: dedupeAliases(name, aliases),
        grant: { ...FULL_GRANT, projects: to.caller.grant.projects, ...parts },
        change: { action: "create", reason },
      });
      return addEntity(to, body);
    }),
  }),

  entityEdit: defineGraphOperation({
    name: "entity_edit",
    summary: "Rename an entity, or set its other names.",
    ...write,
    input: EntityInput.extend({
      name: Name.optional().describe("The new name. The old one becomes an alias."),
      aliases: aliases.describe("All their other names, in place of those that they have."),
    }),
    run: changeAndView(rename),
  }),

  entityElevate: defineGraphOperation({
    name: "entity_elevate",
    summary: "Raise an entity's trust, or give back the trust that it had.",
    ...write,
    input: EntityInput.extend({
      trust: Trust.optional().describe("By default, what it had before."),
      ...GrantChange.shape,
    }),
    run: changeAndView(elevate),
  }),

  entityDemote: defineGraphOperation({
    name: "entity_demote",
    summary: "Lower an entity's trust, at once. Its identity, grant and history stay.",
    ...write,
    input: EntityInput.extend({ trust: Trust.default("untrusted").describe("What is left.") }),
    run: changeAndView(demote),
  }),

  entityGrant: defineGraphOperation({
    name: "entity_grant",
    summary: "Set an entity's projects, domains, ceiling, tools, permissions or control rights.",
    ...write,
    input: EntityInput.extend(GrantChange.shape),
    run: changeAndView(changeGrant),
  }),

  entityBind: defineGraphOperation({
    name: "entity_bind",
    summary: "Say that an identifier on a channel is this person.",
    ...write,
    input: IdentifierInput,
    run: changeAndView(bindIdentifier),
  }),

  entityUnbind: defineGraphOperation({
    name: "entity_unbind",
    summary: "Take an identifier from a person, at once.",
    ...write,
    input: IdentifierInput,
    run: changeAndView(unbindIdentifier),
  }),

  entityRelate: defineGraphOperation({
    name: "entity_relate",
    summary: "Say that an entity's sister, manager or other relation is another entity.",
    ...write,
    input: RelationInput.extend({
      sensitivity: Sensitivity.exclude(["public"])
        .default("internal")
        .describe("Only a caller with this ceiling learns of it."),
    }),
    run: changeAndView(relate),
  }),

  entityUnrelate: defineGraphOperation({
    name: "entity_unrelate",
    summary: "Take a relationship back.",
    ...write,
    input: RelationInput,
    run: changeAndView(unrelate),
  }),

  entityMerge: defineGraphOperation({
    name: "entity_merge",
    summary: "Make one entity of two. It has the lower trust, and what both were granted.",
    ...write,
    input: EntityInput.extend({
      other: EntityRef,
      name: Name.optional().describe("By default, that of the first who is no stranger."),
    }),
    run: changeAndView(mergeEntities),
  }),

  entitySplit: defineGraphOperation({
    name: "entity_split",
    summary: "Undo an entity's last merge.",
    ...write,
    input: EntityInput,
    output: z.object({
      entities: z.array(EntityView),
      unbound: z.array(Address).describe("Bound since the merge, and now nobody's."),
      revokedKeys: z.array(z.string()).describe("Made since the merge."),
    }),
    run: toWriteHandler(async (to, input) => {
      const { entities: parents, unbound, revokedKeys } = await splitEntity(to, input);
      const entities = [];
      for (const parent of parents) entities.push(await buildEntityView(to, to.caller, parent));
      return { entities, unbound: unbound.map((one) => Address.parse(one)), revokedKeys };
    }),
  }),
};
