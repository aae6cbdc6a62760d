// For Keelson's other packages. What is not in the index may change in any release.
export * from "./index.js";
export { type Json, readJson, writeJson } from "./protocols/json.js";
export type { Proposal, Protocol, Review, Sent, Turn } from "./protocols/protocol.js";
export { PROTOCOLS } from "./protocols/protocols.js";
export { readEvents } from "./protocols/read-events.js";
export { toolChoicesIn } from "./protocols/tool-choices.js";
