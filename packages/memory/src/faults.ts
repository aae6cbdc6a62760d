import { defineFaults } from "@keelson/core-contracts";

/** The `forbidden` codes are also the reasons that a rejected write's receipt gives. */
export const memoryFault = defineFaults({
  record_not_found: "not_found",
  model_slow: "unavailable",
  vectors_missing: "unavailable",
  change_refused: "conflict",
  revision_stale: "conflict",
  idempotency_key_reused: "conflict",
  nothing_to_store: "forbidden",
  repository_excluded: "forbidden",
  person_required: "forbidden",
  not_shareable: "forbidden",
  own_write: "forbidden",
  rejected_before: "forbidden",
  redacted_before: "forbidden",
});

export const createPersonRequiredFault = (command: string, id: string) =>
  memoryFault(
    "person_required",
    `Only a person can do that. Ask the user to run: keelson ${command} ${id}`,
  );
