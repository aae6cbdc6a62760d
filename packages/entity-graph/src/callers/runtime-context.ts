import { allows, type Caller, Grant, intersectGrants, NO_GRANT } from "@keelson/core-contracts";
import { z } from "zod";
import { computeAccess } from "../access/authority.js";
import { Activity, readActivity } from "../activity/activity.js";
import { type Channel, ChannelStatus, requireChannel } from "../channels/channel.js";
import type { GraphReader } from "../deps.js";
import { findEntity } from "../entities/find-entity.js";
import type { StoredEntity } from "../entities/records.js";
import { buildEntityView, EntityView } from "../entities/view.js";
import { hideOtherProjects } from "../entities/visibility.js";

/** An entity, its activity, and its access on one channel. */
export const RuntimeContext = z.object({
  definition: EntityView,
  state: Activity,
  binding: z.object({
    channel: z.string(),
    status: ChannelStatus,
    project: z.string().optional(),
    identifiers: z.array(z.string()),
    keyId: z.string().optional(),
    requiresEndUser: z.boolean().optional(),
  }),
  effective: Grant.describe("What the entity, the channel and any key all allow."),
});
export type RuntimeContext = z.infer<typeof RuntimeContext>;

export async function readChannelContext(
  from: GraphReader,
  caller: Caller,
  ref: string,
  name: string,
) {
  const [entity, channel] = [
    await findEntity({ ...from, caller }, ref),
    await requireChannel(from, name),
  ];
  const open = channel.status === "approved" ? channel.grant : NO_GRANT;
  const effective = hideOtherProjects(caller, intersectGrants(computeAccess(entity.body), open));
  return { ...(await buildContext(from, caller, entity, channel)), effective };
}

/**
 * Shows the caller only the identifier or key that it used, because the entity's others may have
 * been merged in by mistake.
 */
export async function readOwnContext(from: GraphReader, caller: Caller): Promise<RuntimeContext> {
  const { channel = "cli", identifier } = caller.binding ?? {};
  const entity = await findEntity({ ...from, caller }, caller.entityId);
  const context = await buildContext(from, caller, entity, await requireChannel(from, channel));
  const own = identifier === undefined ? [] : [identifier];
  const { trust, grant, keyId, requiresEndUser } = caller;
  const identifiers = own.map((identifier) => ({ channel, identifier }));
  const withheld = trust === "untrusted" && { name: identifier ?? caller.entityId, aliases: [] };
  return {
    definition: { ...context.definition, ...withheld, trust, grant, access: grant, identifiers },
    state: context.state,
    binding: { ...context.binding, identifiers: own, keyId, requiresEndUser },
    effective: grant,
  };
}

async function buildContext(
  from: GraphReader,
  caller: Caller,
  entity: StoredEntity,
  channel: Channel,
) {
  const { name, status } = channel;
  const project =
    channel.project && allows(caller.grant.projects, channel.project) ? channel.project : undefined;
  const identifiers = entity.body.identifiers.flatMap((one) =>
    one.channel === name ? one.identifier : [],
  );
  return {
    definition: await buildEntityView(from, caller, entity),
    state: await readActivity(from, caller, entity),
    binding: { channel: name, status, project, identifiers },
  };
}
