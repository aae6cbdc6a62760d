// For Keelson's other packages. What is not in the index may change in any release.

export type { EntityGraphDeps } from "./deps.js";
export { createEntityGraph, type EntityGraph } from "./entity-graph.js";
export { entityEvents } from "./events.js";
export * from "./index.js";
export { entityKinds } from "./kinds.js";
export { channelOperations } from "./operations/channel-operations.js";
export { entityOperations } from "./operations/entity-operations.js";
export { keyOperations } from "./operations/key-operations.js";
export { isLocalAgentUnchanged } from "./storage/first-version.js";
