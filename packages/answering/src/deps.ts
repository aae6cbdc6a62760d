import type { ArtifactStore } from "@keelson/artifact-store";
import type { Clock, IdGenerator } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { Memory } from "@keelson/memory";
import type { SchemaRegistry } from "./apps/schemas.js";

/** The stores that reported events and `ask` work with. */
export interface HistoryDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  /** Reported events are stored through memory's write path. */
  readonly memory: Memory;
  readonly schemas: SchemaRegistry;
  readonly now: Clock;
  readonly ids: IdGenerator;
}
