import { isDeepStrictEqual } from "node:util";
import { FULL_GRANT } from "@keelson/core-contracts";
import { coreFault, ProjectName } from "@keelson/core-contracts/internal";
import { z } from "zod";
import { requireHeld } from "../access/authority.js";
import { GrantChange, partsOf } from "../access/grant-change.js";
import type { Writing } from "../deps.js";
import { ChannelChanged } from "../events.js";
import { entityFault } from "../faults.js";
import { channelIdOf } from "../storage/first-version.js";
import { saveVersion } from "../storage/save-version.js";
import {
  BUILT_IN_CHANNELS,
  Channel,
  ChannelName,
  type ChannelStatus,
  loadChannel,
  Reason,
  requireChannel,
} from "./channel.js";

export const ChannelChange = z.strictObject({
  name: ChannelName.describe("The channel's name."),
  defaultProject: ProjectName.optional().describe("The project of a request that names none."),
  publicKey: Channel.body.shape.publicKey.describe("The Discord application's public key."),
  ...GrantChange.shape,
  reason: Reason,
});
type ChannelChange = z.output<typeof ChannelChange>;

export const NewChannel = ChannelChange.extend({
  kind: z
    .enum(["api", "web", "discord"])
    .optional()
    .describe("By default discord if it has a public key, and otherwise api."),
});

/** Nobody gets through it until it is approved. */
export async function addChannel(to: Writing, request: z.output<typeof NewChannel>) {
  const { name, publicKey, kind = publicKey ? "discord" : "api" } = request;
  if (await loadChannel(to, name))
    throw refused(`There is a channel ${name} already. Edit it, or choose another name.`);
  // What is said on Discord passes through its servers.
  const sensitivity = kind === "discord" ? "internal" : "secret";
  const grant = { ...FULL_GRANT, sensitivity } as const;
  return save(to, changed(to, { name, kind, status: "pending", grant }, request));
}

export async function editChannel(to: Writing, request: ChannelChange) {
  const channel = await unrevoked(to, request.name);
  const next = changed(to, channel, request);
  return isDeepStrictEqual(settingsOf(next), settingsOf(channel)) ? channel : save(to, next);
}

/** Asking for the status that it has changes nothing. */
export async function moveChannel(
  to: Writing,
  { name, reason }: Pick<ChannelChange, "name" | "reason">,
  status: Exclude<ChannelStatus, "pending">,
) {
  const channel = await (status === "revoked" ? requireChannel : unrevoked)(to, name);
  if (status === "revoked" && BUILT_IN_CHANNELS.some((one) => one.name === name))
    throw refused(`${name} is built in, and revoking is for good. Suspend it instead.`);
  if (status === "approved") requireHeld(to.caller, channel.grant);
  return channel.status === status ? channel : save(to, { ...channel, status, reason });
}

function changed({ caller }: Writing, channel: Channel, request: ChannelChange): Channel {
  const { defaultProject: project = channel.project, publicKey = channel.publicKey } = request;
  if ((channel.kind === "discord") !== (publicKey !== undefined))
    throw coreFault(
      "invalid_input",
      "publicKey is needed for a Discord channel, and for no other.",
    );
  const grant = { ...channel.grant, ...partsOf(request) };
  // Whoever sets a channel's key can sign as anyone on it.
  requireHeld(caller, grant);
  return { ...channel, project, publicKey, grant, reason: request.reason };
}

const settingsOf = ({ grant, project, publicKey }: Channel) => [grant, project, publicKey];

async function unrevoked(to: Writing, name: string) {
  const channel = await requireChannel(to, name);
  if (channel.status !== "revoked") return channel;
  throw refused(`${name} has been revoked, which is for good. Add one with another name.`);
}

async function save(to: Writing, body: Channel): Promise<Channel> {
  const version = { id: channelIdOf(body.name), body, status: "active" } as const;
  await saveVersion(to, Channel, version, {
    type: ChannelChanged,
    payload: { status: body.status },
  });
  return body;
}

const refused = (message: string) => entityFault("channel_change_refused", message);
