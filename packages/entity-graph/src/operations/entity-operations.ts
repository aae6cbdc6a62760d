import { FULL_GRANT } from "@keelson/core-contracts";
import { EntityKind, Name, Sensitivity, Trust } from "@keelson/core-contracts/internal";
import { z } from "zod";
import { requireHeld } from "../access/authority.js";
import { GrantChange, partsOf } from "../access/grant-change.js";
import { Activity, activityOf } from "../activity/activity.js";
import { contextOn, ownContext, RuntimeContext } from "../callers/runtime-context.js";
import { ChannelName, Reason } from "../channels/channel.js";
import type { Writing } from "../deps.js";
import { demote, elevate, grant } from "../entities/change-access.js";
import { addEntity } from "../entities/change-entity.js";
import { aliasesBeside, relate, rename, unrelate } from "../entities/describe-entity.js";
import { Entity, newEntity } from "../entities/entity.js";
import { EntityRef, findEntity } from "../entities/find-entity.js";
import { bind, unbind } from "../entities/identifiers.js";
import { merge } from "../entities/merge.js";
import { identitiesOf, type Stored } from "../entities/records.js";
import { split } from "../entities/split.js";
import {
  Address,
  Background,
  backgroundOf,
  EntityView,
  listEntities,
  viewOf,
} from "../entities/view.js";
import { KeySummary, listKeys } from "../keys/list-keys.js";
import { changing, operation, withActivity } from "./operation.js";

const read = { permission: "entities:manage", effect: "read" } as const;
const write = { permission: "entities:manage", effect: "write", output: EntityView } as const;
/** Answers with the entity as it is afterwards. */
const viewing = <Input>(work: (to: Writing, input: Input) => Promise<Stored>) =>
  changing(async (to, input: Input) => viewOf(to, to.caller, await work(to, input)));

const Named = z.strictObject({ entity: EntityRef, reason: Reason });
const Bound = Named.extend({
  channel: ChannelName.describe("The channel's name."),
  identifier: Name.describe("Who they are there, such as a Discord user's id."),
});
const Related = Named.extend({
  relation: Name.describe("What the other is to them, such as sister or manager."),
  other: EntityRef,
});
const aliases = Entity.body.shape.aliases.optional();

export const entityOperations = {
  whoami: operation({
    name: "whoami",
    summary: "Show who Keelson takes you for, and what you may do.",
    effect: "read",
    input: z.strictObject({}),
    output: RuntimeContext,
    run: (context) => withActivity(context, (from) => ownContext(from, context.caller)),
  }),

  entityList: operation({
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
      withActivity(context, async (from) => {
        const { entities: page, cursor } = await listEntities(from, input);
        const entities = [];
        for (const entity of page) {
          const view = await viewOf(from, context.caller, entity);
          entities.push({ ...view, ...(await activityOf(from, context.caller, entity)) });
        }
        return { entities, cursor };
      }),
  }),

  entityShow: operation({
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
      withActivity(context, async (from) => {
        const [{ caller }, entity] = [context, await findEntity(from, input.entity)];
        return {
          ...(await viewOf(from, caller, entity)),
          ...(await activityOf(from, caller, entity)),
          ...(await backgroundOf(from, caller, entity)),
          keys: await listKeys(from, identitiesOf(entity)),
        };
      }),
  }),

  entityContext: operation({
    name: "entity_context",
    summary: "Show what an entity may do on one channel.",
    ...read,
    input: Bound.pick({ entity: true, channel: true }),
    output: RuntimeContext,
    run: (context, { entity, channel }) =>
      withActivity(context, (from) => contextOn(from, context.caller, entity, channel)),
  }),

  entityCreate: operation({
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
    run: viewing((to, { name, kind, trust, aliases = [], reason, ...given }) => {
      const parts = partsOf(given);
      requireHeld(to.caller, parts);
      const body = newEntity({
        name,
        kind,
        trust,
        aliases: aliasesBeside(name, aliases),
        grant: { ...FULL_GRANT, ...parts },
        change: { action: "create", reason },
      });
      return addEntity(to, body);
    }),
  }),

  entityEdit: operation({
    name: "entity_edit",
    summary: "Rename an entity, or set its other names.",
    ...write,
    input: Named.extend({
      name: Name.optional().describe("The new name. The old one becomes an alias."),
      aliases: aliases.describe("All their other names, in place of those that they have."),
    }),
    run: viewing(rename),
  }),

  entityElevate: operation({
    name: "entity_elevate",
    summary: "Raise an entity's trust, or give back the trust that it had.",
    ...write,
    input: Named.extend({
      trust: Trust.optional().describe("By default, what it had before."),
      ...GrantChange.shape,
    }),
    run: viewing(elevate),
  }),

  entityDemote: operation({
    name: "entity_demote",
    summary: "Lower an entity's trust, at once. Its identity, grant and history stay.",
    ...write,
    input: Named.extend({ trust: Trust.default("untrusted").describe("What is left.") }),
    run: viewing(demote),
  }),

  entityGrant: operation({
    name: "entity_grant",
    summary: "Set an entity's projects, domains, ceiling, tools, permissions or control rights.",
    ...write,
    input: Named.extend(GrantChange.shape),
    run: viewing(grant),
  }),

  entityBind: operation({
    name: "entity_bind",
    summary: "Say that an identifier on a channel is this person.",
    ...write,
    input: Bound,
    run: viewing(bind),
  }),

  entityUnbind: operation({
    name: "entity_unbind",
    summary: "Take an identifier from a person, at once.",
    ...write,
    input: Bound,
    run: viewing(unbind),
  }),

  entityRelate: operation({
    name: "entity_relate",
    summary: "Say that an entity's sister, manager or other relation is another entity.",
    ...write,
    input: Related.extend({
      sensitivity: Sensitivity.exclude(["public"])
        .default("internal")
        .describe("Only a caller with this ceiling learns of it."),
    }),
    run: viewing(relate),
  }),

  entityUnrelate: operation({
    name: "entity_unrelate",
    summary: "Take a relationship back.",
    ...write,
    input: Related,
    run: viewing(unrelate),
  }),

  entityMerge: operation({
    name: "entity_merge",
    summary: "Make one entity of two. It has the lower trust, and what both were granted.",
    ...write,
    input: Named.extend({
      other: EntityRef,
      name: Name.optional().describe("By default, that of the first who is no stranger."),
    }),
    run: viewing(merge),
  }),

  entitySplit: operation({
    name: "entity_split",
    summary: "Undo an entity's last merge.",
    ...write,
    input: Named,
    output: z.object({
      entities: z.array(EntityView),
      unbound: z.array(Address).describe("Bound since the merge, and now nobody's."),
      revokedKeys: z.array(z.string()).describe("Made since the merge."),
    }),
    run: changing(async (to, input) => {
      const { entities: parents, unbound, revokedKeys } = await split(to, input);
      const entities = [];
      for (const parent of parents) entities.push(await viewOf(to, to.caller, parent));
      return { entities, unbound: unbound.map((one) => Address.parse(one)), revokedKeys };
    }),
  }),
};
