// The index, and what goes into it.

export type { Entry, Hit, TextLocator as Locator } from "./entry.js";
export { createTextIndex, type TextIndex, type TextIndexOptions } from "./text-index.js";

// Searching and listing.

export { RankingSignal as Signal } from "./ranking/signals.js";
export type { BrowseRequest as Browse } from "./search/browse.js";
export type { EntryFilter as Filter, IndexScope } from "./search/filter.js";
export type { Found, Search } from "./search/search.js";

// Vectors, for search by meaning.

export { digestEntry as digestOf } from "./storage/write-entries.js";
export type { VectorSpace as Space } from "./vectors/space.js";

// Traces, which explain a search.

export {
  describeStage as stage,
  type SearchStage as Stage,
  SearchTrace as Trace,
} from "./search/trace.js";
export type { StoredTrace as KeptTrace } from "./storage/traces.js";

// Reading text as the index does.

export { analyse, extractContentTerms as contentTerms } from "./analysis/analyse.js";
export { splitWords as wordsOf } from "./analysis/words.js";
export { extractKeyTerms as tellingTerms } from "./query/parse-query.js";

// Reading English dates and counts.

export type { TimePeriod } from "./query/calendar-phrases.js";
export { type NamedPeriods, type ReadPeriodsOptions, readPeriods } from "./query/periods.js";
export { parseSmallNumber, SMALL_NUMBER } from "./query/small-numbers.js";
