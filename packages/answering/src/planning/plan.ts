import type { EventSearchFilter } from "../searching/criteria.js";

/**
 * The filters that a planner may set. The project and the end user are not among them, so a plan
 * cannot widen the caller's scope.
 */
export type SearchControls = Pick<
  EventSearchFilter,
  "app" | "type" | "since" | "until" | "words" | "phrase" | "fields" | "session" | "correlation"
>;

export interface SearchPlan {
  readonly want: "list" | "latest" | "first" | "count";
  /** An event matches if any search finds it, and is listed once. */
  readonly searches: readonly SearchControls[];
  readonly groupBy?: string;
  /** How many of the latest or the first events to return. One by default. */
  readonly limit?: number;
}

/** A kind of event that the project has. */
export interface EventKind {
  readonly app: string;
  readonly type: string;
  readonly description?: string;
  readonly fields: readonly string[];
}
