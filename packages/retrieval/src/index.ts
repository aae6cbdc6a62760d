// The index, and what goes into it.

export type { Entry, Hit, TextLocator } from "./entry.js";
export { createTextIndex, type TextIndex, type TextIndexOptions } from "./text-index.js";

// Searching and listing.

export { RankingSignal } from "./ranking/signals.js";
export type { BrowseRequest } from "./search/browse.js";
export type { EntryFilter, IndexScope } from "./search/filter.js";
export type { Found, KeyWordCounts, Search } from "./search/search.js";

// Vectors, for search by meaning.

export { digestEntry } from "./analysis/analyse-entry.js";
export type { VectorSpace } from "./vectors/space.js";

// Traces, which explain a search.

export {
  describeStage,
  type SearchStage,
  SearchTrace,
} from "./search/trace.js";
export type { StoredTrace } from "./storage/traces.js";

// Reading text as the index does.

export { analyse, extractContentTerms } from "./analysis/analyse.js";
export { STOP_WORDS } from "./analysis/stop-words.js";
export { splitWords } from "./analysis/words.js";
export { extractKeyTerms } from "./query/parse-query.js";

// Reading English dates and counts.

export type { TimePeriod } from "./query/calendar-phrases.js";
export { type NamedPeriods, type ReadPeriodsOptions, readPeriods } from "./query/periods.js";
export { parseSmallNumber, SMALL_NUMBER } from "./query/small-numbers.js";
