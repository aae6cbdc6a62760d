import type { EventSearchFilter } from "../searching/criteria.js";

/** The controls that a planner may set. Whose events they reach is not among them. */
export type SearchControls = Pick<
  EventSearchFilter,
  "app" | "type" | "since" | "until" | "words" | "phrase" | "fields" | "session" | "correlation"
>;

export interface SearchPlan {
  readonly want: "list" | "latest" | "first" | "count";
  /** An event that any of them finds counts, once. */
  readonly searches: readonly SearchControls[];
  readonly groupBy?: string;
  /** How many of the latest, or the first. One by default. */
  readonly limit?: number;
}

/** A kind of event that the project has. */
export interface EventKind {
  readonly app: string;
  readonly type: string;
  readonly description?: string;
  readonly fields: readonly string[];
}
