import { defineEvent } from "@keelson/core-contracts";
import { AccessLabel } from "@keelson/runs";
import { z } from "zod";

export const Reported = defineEvent({
  type: "app/*",
  summary: "An app reported an event. Its type here is app/APP/TYPE, unless it is a message.",
  producers: ["answering"],
  consumers: ["answering"],
  payload: z.strictObject({
    data: z.unknown().optional(),
    conversation: z.string().optional(),
    endUser: AccessLabel.optional(),
    /** The CloudEvent's attributes that the journal has no column for. */
    report: z.looseObject({ source: AccessLabel }),
  }),
});

export const SchemaRegistered = defineEvent({
  type: "history.schema_registered",
  summary: "An app registered the schema that this event names.",
  producers: ["answering"],
  consumers: [],
  payload: z.strictObject({}),
});

/** The event types that this package writes. Pass them to the journal. */
export const historyEvents = [Reported, SchemaRegistered];
