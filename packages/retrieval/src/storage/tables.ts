import type { Generated } from "kysely";

export interface IndexTables {
  /** Kept narrow, since a search reads many of its rows. */
  search_entries: {
    seq: Generated<number>;
    project: string;
    id: string;
    version: string | null;
    span_start: number;
    span_end: number;
    origin: string;
    sensitivity: string;
    domain: string | null;
    end_user: string | null;
    time: number;
    until: number | null;
    term_count: number;
    manner: number;
    role: string | null;
    speaker: string | null;
    thread: string;
    position: number | null;
    /** The thread and the position as one key. */
    place: string | null;
    /**
     * A hash of the entry's text. Vectors are keyed by it, so that they survive a rebuild of the
     * index.
     */
    digest: string;
    /**
     * The signature of the model that last embedded the entry. Empty if none has, and null if the
     * entry has no words.
     */
    embedded_by: string | null;
    /** The facets' tokens, joined by spaces. */
    facets: string;
  };
  search_terms: { seq: number; terms: string };
  search_totals: {
    seq: Generated<number>;
    project: string;
    entries: number;
    terms: number;
    /** 1 if the row was written for entries that have no end user, and otherwise 0. */
    shared: number;
  };
  search_vectors: {
    seq: Generated<number>;
    project: string;
    signature: string;
    id: string;
    digest: string;
  };
  search_traces: {
    seq: Generated<number>;
    id: string;
    project: string;
    asker: string;
    body: string;
  };
}
