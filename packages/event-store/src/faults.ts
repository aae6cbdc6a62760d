import { defineFaults, Fault } from "@keelson/core-contracts";

export const journalFault = defineFaults({
  segment_not_found: "not_found",
  segment_damaged: "conflict",
  payload_damaged: "conflict",
  event_conflict: "conflict",
  stream_version_mismatch: "conflict",
  stream_in_other_project: "conflict",
  cause_not_found: "not_found",
  spool_damaged: "unavailable",
  write_required: "unavailable",
  event_type_undeclared: "misconfigured",
  event_type_repeated: "misconfigured",
});

/** If an append failed with `event_conflict`, returns the id of the event in the batch that conflicted. */
export function getConflictingEventId(error: unknown): string | undefined {
  if (!(error instanceof Fault) || error.code !== "event_conflict") return undefined;
  return (error.cause as { eventId: string }).eventId;
}
