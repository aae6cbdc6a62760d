import { type Caller, Grant, intersectGrants } from "@keelson/core-contracts";
import { NO_GRANT } from "@keelson/core-contracts/internal";
import { z } from "zod";
import { accessOf } from "../access/authority.js";
import { Activity, activityOf } from "../activity/activity.js";
import { type Channel, ChannelStatus, requireChannel } from "../channels/channel.js";
import type { Reading } from "../deps.js";
import { findEntity } from "../entities/find-entity.js";
import type { Stored } from "../entities/records.js";
import { EntityView, viewOf } from "../entities/view.js";

/** Someone, as Keelson meets them on one channel. */
export const RuntimeContext = z.object({
  definition: EntityView,
  state: Activity,
  binding: z.object({
    channel: z.string(),
    status: ChannelStatus,
    project: z.string().optional(),
    identifiers: z.array(z.string()),
    keyId: z.string().optional(),
  }),
  effective: Grant.describe("What the entity, the channel and any key all allow."),
});
export type RuntimeContext = z.infer<typeof RuntimeContext>;

export async function contextOn(from: Reading, caller: Caller, ref: string, name: string) {
  const [entity, channel] = [await findEntity(from, ref), await requireChannel(from, name)];
  const open = channel.status === "approved" ? channel.grant : NO_GRANT;
  const effective = intersectGrants(accessOf(entity.body), open);
  return { ...(await contextOf(from, caller, entity, channel)), effective };
}

/** Whoever holds one identifier or key learns nothing of the others, which may have been merged in by mistake. */
export async function ownContext(from: Reading, caller: Caller): Promise<RuntimeContext> {
  const { channel = "cli", identifier } = caller.binding ?? {};
  const entity = await findEntity(from, caller.entityId);
  const context = await contextOf(from, caller, entity, await requireChannel(from, channel));
  const own = identifier === undefined ? [] : [identifier];
  const { trust, grant, keyId } = caller;
  const identifiers = own.map((identifier) => ({ channel, identifier }));
  const withheld = trust === "untrusted" && { name: identifier ?? caller.entityId, aliases: [] };
  return {
    definition: { ...context.definition, ...withheld, trust, grant, access: grant, identifiers },
    state: context.state,
    binding: { ...context.binding, identifiers: own, keyId },
    effective: grant,
  };
}

async function contextOf(from: Reading, caller: Caller, entity: Stored, channel: Channel) {
  const { name, status, project } = channel;
  const identifiers = entity.body.identifiers.flatMap((one) =>
    one.channel === name ? one.identifier : [],
  );
  return {
    definition: await viewOf(from, caller, entity),
    state: await activityOf(from, caller, entity),
    binding: { channel: name, status, project, identifiers },
  };
}
