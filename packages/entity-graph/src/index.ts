// The graph by itself, on its own database.
export type { Credential } from "./callers/authenticate.js";
export { type EmbeddedEntityGraph, openEntityGraph } from "./open-entity-graph.js";

// The graph on stores that a host shares among packages.
export type { EntityGraphDeps } from "./deps.js";
export { createEntityGraph, type EntityGraph } from "./entity-graph.js";
export { entityEvents } from "./events.js";
export { entityKinds } from "./kinds.js";

// The operations that such a host serves.
export { channelOperations } from "./operations/channel-operations.js";
export { entityOperations } from "./operations/entity-operations.js";
export { keyOperations } from "./operations/key-operations.js";
export { isLocalAgentUnchanged } from "./storage/first-version.js";
