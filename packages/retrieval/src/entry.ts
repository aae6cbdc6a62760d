import type { Origin, Sensitivity } from "@keelson/core-contracts";

/** Points at text that is stored elsewhere. The index keeps terms and offsets, never the text. */
export interface TextLocator {
  /** The id of the event or artifact that holds the text. */
  readonly id: string;
  /** The artifact's version. Null for an event. */
  readonly version: string | null;
  readonly start: number;
  readonly end: number;
}

export interface Entry extends TextLocator {
  readonly project: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
  /** Set on what only a grant with this domain may find. */
  readonly domain?: string;
  /** Set on what only one of a service's customers may find. */
  readonly endUser?: string;
  /** When it happened, or began to hold. */
  readonly time: number;
  /** When it stops holding, if it does. */
  readonly until?: number;
  /** With no words, it is found only by its facets. */
  readonly text: string;
  /** More words to find it by, such as its headings. */
  readonly context?: string;
  /** Set on a message. */
  readonly turn?: {
    readonly thread: string;
    /** From 1. */
    readonly position: number;
    readonly role: string;
    readonly speaker?: string;
  };
  /** Exact labels to filter by, such as `person:ana`. Only their hashes are kept. */
  readonly facets?: readonly string[];
}

export interface Hit extends TextLocator {
  readonly time: number;
  readonly score: number;
}
