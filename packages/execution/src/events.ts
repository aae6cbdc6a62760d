import { InstallationChanged } from "@keelson/artifact-store";
import type { EventType } from "@keelson/core-contracts";
import { runEvents } from "@keelson/runs";
import { workflowEvents } from "@keelson/workflows";

/** Every type of event that a run of the loop, or of a workflow, can append. */
export const executionEvents: readonly EventType[] = [
  ...runEvents,
  ...workflowEvents,
  InstallationChanged,
];
