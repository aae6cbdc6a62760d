export type { Entry, Hit } from "./entry.js";
export { planFor } from "./query/plan.js";
export type { Found, Search } from "./search/search.js";
export { createTextIndex, type TextIndex } from "./text-index.js";
