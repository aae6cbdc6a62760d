// Spooling and forwarding events, and handling the requests that are left for a node.
export { type Edge, type EdgeOptions, type EdgeRequest, type Handler, openEdge } from "./edge.js";
export type { Forwarded } from "./forward.js";
