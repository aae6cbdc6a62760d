import type { ArtifactStore } from "@keelson/artifact-store";
import type { Caller, ToolDescription } from "@keelson/core-contracts";
import type { Clock, Ids } from "@keelson/core-contracts/internal";
import type { Database, Reader } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { ChatEngine } from "@keelson/inference";
import type { Memory } from "@keelson/memory/internal";
import type { Policy } from "@keelson/safety";
import type { Surroundings } from "@keelson/safety/internal";

/** How an entity's access has changed. */
export interface Access {
  /** It differs after each change. */
  readonly mark: string;
  /** Nothing is learned from what it did up to this time. */
  readonly distrustedUntil?: number;
}

export type KnownTools = ReadonlyMap<string, ToolDescription>;

export interface LearningDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  readonly memory: Memory;
  readonly now: Clock;
  readonly ids: Ids;
  /** False leaves outcomes and messages unlearned, until it is true again. */
  readonly learns: boolean;
  accessOf(reader: Reader, entity: string): Promise<Access>;
  policy(): Policy;
  surroundings(): Surroundings;
  /** The tools whose definitions Keelson has. `all` starts those that a host has left unstarted. */
  tools(which: "started" | "all"): Promise<KnownTools>;
  /** The latest promotion of each macro, by `ID@VERSION`. */
  stages(project: string): Promise<ReadonlyMap<string, { stage: string; isInUse: boolean }>>;
  /** Metered for this caller. */
  modelFor(caller: Caller): ChatEngine | undefined;
}
