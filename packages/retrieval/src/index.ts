export { analyse, contentTerms, wordsOf } from "./analysis/analyse.js";
export type { Entry, Hit, Locator } from "./entry.js";
export type { Browse } from "./search/browse.js";
export type { Filter, IndexScope } from "./search/filter.js";
export type { Found, Search } from "./search/search.js";
export { Trace } from "./search/trace.js";
export { createTextIndex, type TextIndex, type TextIndexOptions } from "./text-index.js";
