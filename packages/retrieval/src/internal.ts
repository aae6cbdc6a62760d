// For Keelson's other packages. What is not in the index may change in any release.

export { analyse, contentTerms } from "./analysis/analyse.js";
export { wordsOf } from "./analysis/words.js";
export type { Locator } from "./entry.js";
export * from "./index.js";
export { periodsIn } from "./query/periods.js";
export { tellingTerms } from "./query/read-query.js";
export { Signal } from "./ranking/signals.js";
export type { Browse } from "./search/browse.js";
export type { Filter } from "./search/filter.js";
export { type Stage, stage, Trace } from "./search/trace.js";
export type { KeptTrace } from "./storage/traces.js";
export { digestOf } from "./storage/write-entries.js";
export type { Space } from "./vectors/space.js";
