export type { Entry, Hit, Locator } from "./entry.js";
export type { Found, Search } from "./search/search.js";
export { Trace } from "./search/trace.js";
export { createTextIndex, type TextIndex, type TextIndexOptions } from "./text-index.js";
