import type { Hit, TextLocator } from "../entry.js";

/** What is known of an entry before its terms are read. */
export interface EntryCandidate {
  readonly seq: number;
  readonly time: number;
  readonly term_count: number;
  readonly manner: number;
  readonly role: string | null;
  /** The terms of the speaker's name, joined by spaces. */
  readonly speaker: string | null;
  /** The entry's turn in its conversation. Null if it is not a message. */
  readonly position: number | null;
}

export interface LoadedCandidate extends EntryCandidate, TextLocator {
  readonly thread: string;
  readonly terms: string;
}

export function toHit({ id, version, start, end, time }: LoadedCandidate, score: number): Hit {
  return { id, version, start, end, time, score };
}
