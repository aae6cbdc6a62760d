import type { ArtifactStore } from "@keelson/artifact-store";
import { type Caller, type Clock, type Ids, SYSTEM_PROJECT } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { Journal } from "@keelson/event-store";

export interface EntityGraphDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  readonly now: Clock;
  readonly ids: Ids;
}

/** How everything about an entity is filed: in no user's project, and for owners only. */
export const filingBy = (caller: Caller) =>
  ({ project: SYSTEM_PROJECT, origin: caller.speaksAs.user, sensitivity: "secret" }) as const;
