// For Keelson's other packages. What is not in the index may change in any release.

export { analyse, extractContentTerms as contentTerms } from "./analysis/analyse.js";
export { splitWords as wordsOf } from "./analysis/words.js";
export type { TextLocator as Locator } from "./entry.js";
export * from "./index.js";
export { extractKeyTerms as tellingTerms } from "./query/parse-query.js";
export { periodsIn } from "./query/periods.js";
export { RankingSignal as Signal } from "./ranking/signals.js";
export type { BrowseRequest as Browse } from "./search/browse.js";
export type { EntryFilter as Filter } from "./search/filter.js";
export {
  describeStage as stage,
  type SearchStage as Stage,
  SearchTrace as Trace,
} from "./search/trace.js";
export type { StoredTrace as KeptTrace } from "./storage/traces.js";
export { digestEntry as digestOf } from "./storage/write-entries.js";
export type { VectorSpace as Space } from "./vectors/space.js";
