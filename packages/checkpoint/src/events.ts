import { defineEvent, Id } from "@keelson/core-contracts";
import { Allowance } from "@keelson/safety";
import { z } from "zod";
import { Held, HoldStatus } from "./holding/hold.js";

const own = { producers: ["checkpoint"], consumers: ["checkpoint"] };
const unread = { producers: ["checkpoint"], consumers: [] };

export const HoldOpened = defineEvent({
  type: "checkpoint.hold_opened",
  summary:
    "A call, a question or an unknown outcome waits for a person, or a result was put behind a handle.",
  ...own,
  payload: z.strictObject({ id: Id, held: Held }),
});

export const HoldMoved = defineEvent({
  type: "checkpoint.hold_moved",
  summary:
    "A hold was approved, declined or settled by this event's actor, its approval was used, or it was withdrawn.",
  ...unread,
  payload: z.strictObject({ id: Id, status: HoldStatus }),
});

export const AllowanceGiven = defineEvent({
  type: "checkpoint.allowance_given",
  summary: "A person allowed a value, or a tool, from now on.",
  ...own,
  payload: Allowance.extend({ endUser: z.string().optional(), keyId: Id.optional() }),
});

/** It is part of its run, and so is erased and expires with that. */
export const ConversationAllowanceGiven = defineEvent({
  type: "checkpoint.conversation_allowance_given",
  summary: "A person allowed a host, a folder, a source or a command for the rest of this run.",
  ...own,
  payload: Allowance.extend({
    endUser: z.string().optional(),
    keyId: Id.optional(),
    isInClient: z.boolean().optional(),
  }),
});

export const AllowanceRevoked = defineEvent({
  type: "checkpoint.allowance_revoked",
  summary: "A person took an allowance back.",
  ...unread,
  payload: z.strictObject({}),
});

/** The event types of holds and allowances. Declare them to the journal, with `runEvents`. */
export const checkpointEvents = [
  HoldOpened,
  HoldMoved,
  AllowanceGiven,
  ConversationAllowanceGiven,
  AllowanceRevoked,
];
