import type { Clock, Ids } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { Journal } from "@keelson/event-store";

export interface StoreDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly now: Clock;
  readonly ids: Ids;
}
