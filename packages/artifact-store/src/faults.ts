import { defineFaults } from "@keelson/core-contracts";

export const artifactFault = defineFaults({
  artifact_not_found: "not_found",
  not_installed: "not_found",
  artifact_conflict: "conflict",
  artifact_version_stale: "conflict",
  status_change_refused: "conflict",
  cited_event_not_found: "not_found",
  artifact_kind_repeated: "misconfigured",
  artifact_kind_undeclared: "misconfigured",
});
