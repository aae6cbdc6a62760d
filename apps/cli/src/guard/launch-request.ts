import type { Environment } from "@keelson/runtime";
import type { AgentClient } from "../clients/client.js";

export interface LaunchRequest {
  readonly client: AgentClient;
  /** The user's own arguments. */
  readonly given: readonly string[];
  /** A temporary folder for this run's files. */
  readonly folder: string;
  /** What the client lacks: the entries for each event, and Keelson's server. */
  readonly hooks: Readonly<Record<string, object[]>>;
  readonly server?: object;
}

export interface LaunchPlan {
  readonly args?: string[];
  readonly env?: Environment;
  readonly warning?: string;
  /** Runs once the client has ended, while the temporary folder is still there. */
  finish?(): Promise<void>;
}
