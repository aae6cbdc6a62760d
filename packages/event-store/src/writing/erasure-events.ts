import { defineEvent } from "@keelson/core-contracts";
import { Id, stableId } from "@keelson/core-contracts/internal";
import { z } from "zod";
import type { Envelope } from "../event.js";
import type { ChainRow } from "../storage/tables.js";

/* Each erasure is itself chained, which is how `verify` tells it from tampering. */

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

export const OWN_EVENTS = [PayloadErased, PayloadReplaced, PayloadsExpired];

/** The stream beside an event's own, so that the version a writer expects there still holds. */
export const erasuresOf = (stream: string) => stableId("ers", stream);

export function recordAbout(
  { id, project, stream, sensitivity }: Pick<ChainRow, "id" | "project" | "stream" | "sensitivity">,
  actor: string,
): Envelope {
  return { project, stream: erasuresOf(stream), actor, origin: "agent", sensitivity, causeId: id };
}
