import { z } from "zod";
import {
  addChannel,
  ChannelChange,
  editChannel,
  moveChannel,
  NewChannel,
} from "../channels/change-channel.js";
import { Channel, listChannels } from "../channels/channel.js";
import { reading } from "../deps.js";
import { changing, operation } from "./operation.js";

const output = z.object(Channel.body.shape);
const change = { permission: "access:manage", effect: "write", output } as const;
const Move = ChannelChange.pick({ name: true, reason: true });

export const channelOperations = {
  channelList: operation({
    name: "channel_list",
    summary: "List the channels, and the most that each lets anyone do.",
    permission: "entities:manage",
    effect: "read",
    input: z.strictObject({}),
    output: z.object({ channels: z.array(output) }),
    run: async ({ entities }) => ({ channels: await reading(entities.deps, listChannels) }),
  }),

  channelAdd: operation({
    name: "channel_add",
    summary: "Add a channel. It is closed until it is approved.",
    ...change,
    input: NewChannel,
    run: changing(addChannel),
  }),

  channelEdit: operation({
    name: "channel_edit",
    summary: "Change the most that a channel lets anyone do, its project or its public key.",
    ...change,
    input: ChannelChange,
    run: changing(editChannel),
  }),

  channelApprove: operation({
    name: "channel_approve",
    summary: "Open a channel that is pending or suspended.",
    ...change,
    input: Move,
    run: changing((to, input) => moveChannel(to, input, "approved")),
  }),

  channelSuspend: operation({
    name: "channel_suspend",
    summary: "Close a channel at once, until it is approved again.",
    ...change,
    input: Move,
    run: changing((to, input) => moveChannel(to, input, "suspended")),
  }),

  channelRevoke: operation({
    name: "channel_revoke",
    summary: "Close a channel at once, and for good.",
    ...change,
    effect: "destructive",
    input: Move,
    run: changing((to, input) => moveChannel(to, input, "revoked")),
  }),
};
