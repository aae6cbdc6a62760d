import { z } from "zod";
import {
  addChannel,
  ChannelChange,
  editChannel,
  NewChannel,
  setChannelStatus,
} from "../channels/change-channel.js";
import { Channel, listChannels } from "../channels/channel.js";
import { readGraph } from "../deps.js";
import { defineGraphOperation, toWriteHandler } from "./operation.js";

const output = z.object(Channel.body.shape);
const change = { permission: "access:manage", effect: "write", atomic: true, output } as const;
const StatusChange = ChannelChange.pick({ name: true, reason: true });

/** The operations on channels, for a host to serve. Each runs with `{ entities }`, an `EntityGraph`. */
export const channelOperations = {
  channelList: defineGraphOperation({
    name: "channel_list",
    summary: "List the channels, and the most that each lets anyone do.",
    permission: "entities:manage",
    effect: "read",
    input: z.strictObject({}),
    output: z.object({ channels: z.array(output) }),
    run: async ({ entities }) => ({ channels: await readGraph(entities.deps, listChannels) }),
  }),

  channelAdd: defineGraphOperation({
    name: "channel_add",
    summary: "Add a channel. It is closed until it is approved.",
    ...change,
    input: NewChannel,
    run: toWriteHandler(addChannel),
  }),

  channelEdit: defineGraphOperation({
    name: "channel_edit",
    summary: "Change the most that a channel lets anyone do, its project or its public key.",
    ...change,
    input: ChannelChange,
    run: toWriteHandler(editChannel),
  }),

  channelApprove: defineGraphOperation({
    name: "channel_approve",
    summary: "Open a channel that is pending or suspended.",
    ...change,
    input: StatusChange,
    run: toWriteHandler((to, input) => setChannelStatus(to, input, "approved")),
  }),

  channelSuspend: defineGraphOperation({
    name: "channel_suspend",
    summary: "Close a channel at once, until it is approved again.",
    ...change,
    input: StatusChange,
    run: toWriteHandler((to, input) => setChannelStatus(to, input, "suspended")),
  }),

  channelRevoke: defineGraphOperation({
    name: "channel_revoke",
    summary: "Close a channel at once, and for good.",
    ...change,
    effect: "destructive",
    input: StatusChange,
    run: toWriteHandler((to, input) => setChannelStatus(to, input, "revoked")),
  }),
};
