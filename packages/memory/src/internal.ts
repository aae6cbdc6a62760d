// For Keelson's other packages. What is not in the index may change in any release.

export * from "./index.js";
export type { MemoryType } from "./model/labels.js";
export { ChatRole, MESSAGE_TYPES, messageIn, roleOfType } from "./model/messages.js";
