import { z } from "zod";

/* The part of Discord's interaction that is used. Its numbers are those of API version 10. */

const Snowflake = z.string().regex(/^\d{1,20}$/, "must be one of Discord's ids");
const User = z.object({ id: Snowflake, username: z.string(), global_name: z.string().nullish() });

const FromUser = z.object({
  id: Snowflake,
  application_id: Snowflake,
  token: z.string().min(1),
  /** Discord sends `member` from a server, and `user` from anywhere else. */
  member: z.object({ user: User }).optional(),
  user: User.optional(),
  locale: z.string().optional(),
});

export const [PING, COMMAND] = [1, 2] as const;
const COMPONENT = 3;

export const Interaction = z.discriminatedUnion("type", [
  z.object({ type: z.literal(PING) }),
  FromUser.extend({
    type: z.literal(COMMAND),
    data: z.object({
      name: z.string(),
      options: z.array(z.object({ name: z.string(), value: z.unknown().optional() })).default([]),
    }),
  }),
  FromUser.extend({ type: z.literal(COMPONENT), data: z.object({ custom_id: z.string() }) }),
]);
export type UserInteraction = Exclude<z.infer<typeof Interaction>, { type: typeof PING }>;

export const RESPONSE = { pong: 1, message: 4, deferredMessage: 5 };

/** Only whoever asked sees the message. Anyone else in the room may have less access. */
export const EPHEMERAL = 64;
export const NO_EMBEDS = 4;
