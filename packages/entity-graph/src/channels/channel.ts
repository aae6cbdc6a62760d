import { bodyOf, defineArtifactKind } from "@keelson/artifact-store";
import { buildTextSchema, FULL_GRANT, Grant, ProjectName } from "@keelson/core-contracts";
import { z } from "zod";
import type { GraphReader } from "../deps.js";
import { entityFault } from "../faults.js";
import { toChannelId } from "../storage/first-version.js";

export const ChannelName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, "must be up to 40 letters, digits and hyphens, a letter first");

export const Reason = buildTextSchema(1000)
  .optional()
  .describe("Why. It is kept with the new version.");

export const ChannelStatus = z.enum(["pending", "approved", "suspended", "revoked"]);
export type ChannelStatus = z.infer<typeof ChannelStatus>;

/** A route by which people reach Keelson. Each change is a version, so its history is kept. */
export const Channel = defineArtifactKind({
  kind: "channel",
  body: z.strictObject({
    name: ChannelName,
    kind: z.enum(["cli", "api", "web", "discord"]),
    status: ChannelStatus,
    /** The most that anyone may do through it. */
    grant: Grant,
    /** The project for requests that name none. */
    project: ProjectName.optional(),
    /** The key that verifies Discord's signatures. It is not a secret. */
    publicKey: z
      .string()
      .trim()
      .toLowerCase()
      .regex(/^[0-9a-f]{64}$/, "must be 64 hexadecimal digits, as Discord's portal shows it")
      .optional(),
    reason: Reason,
  }),
  lifecycle: { active: [] },
  collectable: [],
});
export type Channel = z.infer<typeof Channel.body>;

/** These exist in every store, and have no version until they are changed. */
export const BUILT_IN_CHANNELS = (["cli", "api", "web"] as const).map(
  (name): Channel => ({ name, kind: name, status: "approved", grant: FULL_GRANT }),
);

export async function loadChannel({ artifacts, reader }: GraphReader, name: string) {
  if (ChannelName.safeParse(name).data !== name) return undefined;
  const stored = bodyOf(Channel, await artifacts.get(reader, FULL_GRANT, toChannelId(name)));
  return stored ?? BUILT_IN_CHANNELS.find((channel) => channel.name === name);
}

export async function requireChannel(from: GraphReader, name: string): Promise<Channel> {
  const channel = await loadChannel(from, name);
  if (channel) return channel;
  throw entityFault("channel_not_found", `There is no channel ${name}. See: keelson channel list`);
}

export async function listChannels({ artifacts, reader }: GraphReader): Promise<Channel[]> {
  const channels = new Map(BUILT_IN_CHANNELS.map((channel) => [channel.name, channel]));
  const filter = { kind: Channel.kind, latest: true };
  for await (const artifact of artifacts.list(reader, FULL_GRANT, filter)) {
    const channel = bodyOf(Channel, artifact);
    if (channel) channels.set(channel.name, channel);
  }
  return [...channels.values()];
}
