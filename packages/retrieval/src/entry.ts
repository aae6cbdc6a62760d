import type { Origin, Sensitivity } from "@keelson/core-contracts";

/** Points at text that is stored elsewhere. The index keeps terms and offsets, never the text. */
export interface Locator {
  /** The id of the event or artifact that holds the text. */
  readonly id: string;
  /** The artifact's version. Null for an event. */
  readonly version: string | null;
  readonly start: number;
  readonly end: number;
}

export interface Entry extends Locator {
  readonly project: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
  /** Set on what only one of a service's customers may find. */
  readonly endUser?: string;
  readonly time: number;
  /** Everything that it should be found by. */
  readonly text: string;
}

export interface Hit extends Locator {
  readonly time: number;
  readonly score: number;
}
