// For Keelson's other packages. What is not in the index may change in any release.

export * from "./index.js";
export { AccessLabel, type MemoryType } from "./model/labels.js";
export {
  AssistantMessage,
  ChatRole,
  MESSAGE_TYPES,
  messageIn,
  RuntimeMessage,
  roleOfType,
  UserMessage,
} from "./model/messages.js";
export { clean } from "./text/clean.js";
