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

/** One searchable piece of text, with the labels that decide who may find it. */
export interface Entry extends TextLocator {
  readonly project: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
  /** If set, only a grant that has this domain may find the entry. */
  readonly domain?: string;
  /** If set, the entry belongs to this one of a service's customers. */
  readonly endUser?: string;
  /** When the thing happened or became true, in milliseconds since 1970. */
  readonly time: number;
  /** When it stops being true, if it ever does. */
  readonly until?: number;
  /** An entry with no words can be found only by its facets. */
  readonly text: string;
  /** More words to find the entry by, such as the headings above it. */
  readonly context?: string;
  /** For a message, its place in a conversation. */
  readonly turn?: {
    readonly thread: string;
    /** The first turn of a thread is 1. */
    readonly position: number;
    readonly role: string;
    readonly speaker?: string;
  };
  /** Exact labels to filter by, such as `person:ana`. Only their hashes are kept. */
  readonly facets?: readonly string[];
}

/** An entry that a search found. A higher score is a better match. */
export interface Hit extends TextLocator {
  readonly time: number;
  readonly score: number;
}
