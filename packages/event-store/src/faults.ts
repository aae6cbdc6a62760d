import { Fault } from "@keelson/core-contracts";
import { defineFaults } from "@keelson/core-contracts/internal";

export const journalFault = defineFaults({
  segment_not_found: "not_found",
  segment_damaged: "conflict",
  event_conflict: "conflict",
  stream_version_mismatch: "conflict",
  stream_in_other_project: "conflict",
  cause_not_found: "not_found",
  event_type_undeclared: "misconfigured",
  event_type_repeated: "misconfigured",
});

/** Which event of a batch was refused as a conflict, if that is what the error is. */
export function conflictingEventId(error: unknown): string | undefined {
  if (!(error instanceof Fault) || error.code !== "event_conflict") return undefined;
  return (error.cause as { eventId: string }).eventId;
}
