import type { ArtifactStore } from "@keelson/artifact-store";
import type { Caller, Clock, IdGenerator, ToolDescription } from "@keelson/core-contracts";
import type { Database, Reader } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { ChatEngine } from "@keelson/inference";
import type { Memory } from "@keelson/memory";
import type { Policy, Surroundings } from "@keelson/safety";
import type { Lesson } from "./pipeline/lesson.js";

/** How an entity's access has changed. */
export interface AccessState {
  /** A value that changes whenever the entity's access does. */
  readonly mark: string;
  /** Nothing is learned from what the entity did up to this time. */
  readonly distrustedUntil?: number;
}

/** The queue of messages that wait for a model to extract their facts. */
export interface Extraction {
  /** Works through the queue now. If it has to stop, it returns the reason. */
  catchUp(onLesson: (lesson: Lesson) => void, signal?: AbortSignal): Promise<string | undefined>;
  inspect(): Promise<{ readonly waiting: number; readonly stopped?: string }>;
}

export type KnownTools = ReadonlyMap<string, ToolDescription>;

/** The stores and ports that learning's functions and operations work on. */
export interface LearningDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  readonly memory: Memory;
  readonly now: Clock;
  readonly ids: IdGenerator;
  /** While this is false, outcomes and messages wait to be learned from. */
  readonly learns: boolean;
  readAccess(reader: Reader, entity: string): Promise<AccessState>;
  policy(): Policy;
  surroundings(): Surroundings;
  /** The tools whose definitions Keelson has. `all` starts those that a host has left unstarted. */
  tools(which: "started" | "all"): Promise<KnownTools>;
  /** The chat model, if one is configured, with its usage charged to this caller. */
  getModel(caller: Caller, project: string): ChatEngine | undefined;
}
