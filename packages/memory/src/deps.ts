import type { ArtifactStore } from "@keelson/artifact-store";
import type { Ids } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { TextIndex } from "@keelson/retrieval";

export interface MemoryDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  readonly index: TextIndex;
  readonly ids: Ids;
}
