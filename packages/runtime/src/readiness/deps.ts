import type { Registry } from "@keelson/capabilities";
import type { Checkpoint } from "@keelson/checkpoint";
import type { DiagnosticsDeps } from "@keelson/diagnostics";
import type { Providers, RoutedEngine } from "@keelson/inference";
import type { Extraction, LearningDeps } from "@keelson/learning";
import type { Memory } from "@keelson/memory";
import type { Schedules } from "@keelson/workflows";
import type { Stores } from "../assembly/stores.js";
import type { KeelsonConfig } from "../config/config.js";

/** What `status` reports on. */
export interface StatusDeps extends Stores {
  readonly config: KeelsonConfig;
  readonly memory: Memory;
  readonly model?: RoutedEngine;
  readonly providers: Providers;
  readonly registry: Registry;
  readonly checkpoint: Pick<Checkpoint, "policy">;
  hasPolicy(): boolean;
  readonly schedules: Schedules;
  readonly learning: LearningDeps;
  readonly extraction?: Extraction;
  readonly diagnostics: DiagnosticsDeps;
  /** The latest error of each follower that is failing, by name. */
  readonly followerErrors: ReadonlyMap<string, string>;
}
