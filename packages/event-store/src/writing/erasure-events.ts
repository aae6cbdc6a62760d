import { defineEvent, deriveId, Id } from "@keelson/core-contracts";
import { z } from "zod";
import type { Envelope } from "../event.js";
import type { ChainRow } from "../storage/tables.js";

/* Each erasure is recorded as an event, which is how `verify` tells an erasure from tampering. */

const packages = { producers: ["event-store"], consumers: ["event-store"] };

export const PayloadErased = defineEvent({
  type: "journal.payload_erased",
  summary: "The payload of the event that is this one's cause was erased on purpose.",
  ...packages,
  payload: z.strictObject({ reason: z.string() }),
});

export const PayloadReplaced = defineEvent({
  type: "journal.payload_replaced",
  summary: "Text was blacked out of the payload of this event's cause, which now has this digest.",
  ...packages,
  payload: z.strictObject({ reason: z.string(), digest: Id }),
});

export const PayloadsExpired = defineEvent({
  type: "journal.payloads_expired",
  summary: "Retention erased the payloads in these ranges of the stream of this event's cause.",
  ...packages,
  payload: z.strictObject({ versions: z.array(z.tuple([z.int(), z.int()])) }),
});

export const ErasureAnnounced = defineEvent({
  type: "journal.erasure_announced",
  summary: "An erasure chose by the labels with this salted hash, so spools drop what has them.",
  ...packages,
  payload: z.strictObject({
    fields: z.array(z.enum(["project", "endUser", "conversation", "author", "person", "speaker"])),
    salt: Id,
    digest: Id,
  }),
});

export const OWN_EVENTS = [PayloadErased, PayloadReplaced, PayloadsExpired, ErasureAnnounced];
export const OWN_TYPES = OWN_EVENTS.map(({ type }) => type);

/**
 * Returns the id of the stream that records a stream's erasures. It is separate so that an erasure
 * does not change the version that a writer expects.
 */
export const deriveErasureStream = (stream: string) => deriveId("ers", stream);

export function buildErasureEnvelope(
  { id, project, stream, sensitivity }: Pick<ChainRow, "id" | "project" | "stream" | "sensitivity">,
  actor: string,
): Envelope {
  return {
    project,
    stream: deriveErasureStream(stream),
    actor,
    origin: "agent",
    sensitivity,
    causeId: id,
  };
}
