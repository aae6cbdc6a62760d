export type { EntityGraphDeps } from "./deps.js";
export { Entity } from "./entities/entity.js";
export { createEntityGraph, type EntityGraph } from "./entity-graph.js";
export { entityEvents } from "./events.js";
export { entityOperations } from "./operations.js";
