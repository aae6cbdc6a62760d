import { defineEvent, Id, Profile, Trust } from "@keelson/core-contracts";
import { z } from "zod";
import { ChannelName, ChannelStatus } from "./channels/channel.js";
import { EntityAction } from "./entities/entity.js";

const packages = { producers: ["entity-graph"], consumers: [] };

const version = z.strictObject({ action: EntityAction, trust: Trust });

export const EntityCreated = defineEvent({
  type: "entity.created",
  summary: "A person, agent or service was added, discovered or made by a merge.",
  ...packages,
  payload: version,
});

export const EntityChanged = defineEvent({
  type: "entity.changed",
  summary: "An entity got a new version, which the event names.",
  ...packages,
  payload: version,
});

export const EntitySeen = defineEvent({
  type: "entity.seen",
  summary: "A person made a request through a channel that knows them by an identifier.",
  ...packages,
  consumers: ["entity-graph"],
  payload: z.strictObject({
    channel: ChannelName,
    /** A language tag, such as `pt-BR`. */
    language: z
      .string()
      .regex(/^[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}$/i)
      .optional(),
  }),
});

export const ChannelChanged = defineEvent({
  type: "channel.changed",
  summary: "A channel was added, edited, approved, suspended or revoked.",
  ...packages,
  payload: z.strictObject({ status: ChannelStatus }),
});

export const KeyCreated = defineEvent({
  type: "key.created",
  summary: "An entity was given a key.",
  ...packages,
  payload: z.strictObject({ keyId: Id, profile: Profile }),
});

export const KeyRotated = defineEvent({
  type: "key.rotated",
  summary: "A key was given a new secret.",
  ...packages,
  payload: z.strictObject({ keyId: Id, graceMinutes: z.int() }),
});

export const KeyRevoked = defineEvent({
  type: "key.revoked",
  summary: "A key stopped working.",
  ...packages,
  payload: z.strictObject({ keyId: Id }),
});

/** The event types that the graph appends. Pass them to `createJournal`. */
export const entityEvents = [
  EntityCreated,
  EntityChanged,
  EntitySeen,
  ChannelChanged,
  KeyCreated,
  KeyRotated,
  KeyRevoked,
];
