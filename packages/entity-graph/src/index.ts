export type { Credential } from "./callers/arrive.js";
export { type EmbeddedEntityGraph, openEntityGraph } from "./open-entity-graph.js";
