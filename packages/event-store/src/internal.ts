// For Keelson's other packages. What is not in the index may change in any release.

export type { Aged } from "./archive/ageing.js";
export { eventIdOf } from "./event.js";
export { conflictingEventId } from "./faults.js";
export * from "./index.js";
export type { Placed } from "./reading/query.js";
export { erasuresOf } from "./writing/erasure-events.js";
