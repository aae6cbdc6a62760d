export { type Edge, type EdgeOptions, type EdgeRequest, type Handler, openEdge } from "./edge.js";
export type { Forwarded } from "./forward.js";
