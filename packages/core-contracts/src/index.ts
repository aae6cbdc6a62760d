export { type Caller, OWNER } from "./access/caller.js";
export { FULL_GRANT, type Grant, intersectGrants, type Scope } from "./access/grant.js";
export { PROFILE_GRANTS } from "./access/profile.js";
export { defineEvent, type EventType } from "./definitions/define-event.js";
export type { ToolCall, ToolDescription, ToolResult } from "./definitions/tool-call.js";
export { Fault, type FaultKind } from "./faults/fault.js";
export type { Page } from "./input/cursor.js";
export { type Origin, weakestOrigin } from "./provenance/origin.js";
export { highestSensitivity, type Sensitivity } from "./provenance/sensitivity.js";
