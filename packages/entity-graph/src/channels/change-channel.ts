import { isDeepStrictEqual } from "node:util";
import { coreFault, FULL_GRANT, ProjectName } from "@keelson/core-contracts";
import { z } from "zod";
import { requireCallerHolds } from "../access/authority.js";
import { GrantChange, toGrantParts } from "../access/grant-change.js";
import type { GraphWriter } from "../deps.js";
import { ChannelChanged } from "../events.js";
import { entityFault } from "../faults.js";
import { toChannelId } from "../storage/first-version.js";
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

/** Adds a channel as `pending`, which lets nobody through until it is approved. */
export async function addChannel(to: GraphWriter, request: z.output<typeof NewChannel>) {
  const { name, publicKey, kind = publicKey ? "discord" : "api" } = request;
  if (await loadChannel(to, name))
    throw buildChannelRefusal(
      `There is a channel ${name} already. Edit it, or choose another name.`,
    );
  // What is said on Discord passes through its servers.
  const sensitivity = kind === "discord" ? "internal" : "secret";
  const grant = { ...FULL_GRANT, sensitivity } as const;
  return saveChannel(to, applyChannelChange(to, { name, kind, status: "pending", grant }, request));
}

export async function editChannel(to: GraphWriter, request: ChannelChange) {
  const channel = await requireUnrevoked(to, request.name);
  const next = applyChannelChange(to, channel, request);
  return isDeepStrictEqual(pickSettings(next), pickSettings(channel))
    ? channel
    : saveChannel(to, next);
}

/** Setting the status that a channel already has changes nothing. */
export async function setChannelStatus(
  to: GraphWriter,
  { name, reason }: Pick<ChannelChange, "name" | "reason">,
  status: Exclude<ChannelStatus, "pending">,
) {
  const channel = await (status === "revoked" ? requireChannel : requireUnrevoked)(to, name);
  if (status === "revoked" && BUILT_IN_CHANNELS.some((one) => one.name === name))
    throw buildChannelRefusal(`${name} is built in, and revoking is for good. Suspend it instead.`);
  if (status === "approved") requireCallerHolds(to.caller, channel.grant);
  return channel.status === status ? channel : saveChannel(to, { ...channel, status, reason });
}

function applyChannelChange(
  { caller }: GraphWriter,
  channel: Channel,
  request: ChannelChange,
): Channel {
  const { defaultProject: project = channel.project, publicKey = channel.publicKey } = request;
  if ((channel.kind === "discord") !== (publicKey !== undefined))
    throw coreFault(
      "invalid_input",
      "publicKey is needed for a Discord channel, and for no other.",
    );
  const grant = { ...channel.grant, ...toGrantParts(request) };
  // Whoever sets a channel's key can sign as anyone on it.
  requireCallerHolds(caller, grant);
  return { ...channel, project, publicKey, grant, reason: request.reason };
}

const pickSettings = ({ grant, project, publicKey }: Channel) => [grant, project, publicKey];

async function requireUnrevoked(to: GraphWriter, name: string) {
  const channel = await requireChannel(to, name);
  if (channel.status !== "revoked") return channel;
  throw buildChannelRefusal(
    `${name} has been revoked, which is for good. Add one with another name.`,
  );
}

async function saveChannel(to: GraphWriter, body: Channel): Promise<Channel> {
  const version = { id: toChannelId(body.name), body, status: "active" } as const;
  await saveVersion(to, Channel, version, {
    type: ChannelChanged,
    payload: { status: body.status },
  });
  return body;
}

const buildChannelRefusal = (message: string) => entityFault("channel_change_refused", message);
