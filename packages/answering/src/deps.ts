import type { ArtifactStore } from "@keelson/artifact-store";
import type { Clock, Ids } from "@keelson/core-contracts/internal";
import type { Database } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { Memory } from "@keelson/memory/internal";
import type { SchemaRegistry } from "./apps/schemas.js";

export interface HistoryDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  /** Its write path is the one that events take too. */
  readonly memory: Memory;
  readonly schemas: SchemaRegistry;
  readonly now: Clock;
  readonly ids: Ids;
}
