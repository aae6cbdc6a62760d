// Learning from runs and messages that you pass in, with no store.

export {
  extractStatements,
  hasSensitiveTopic,
  type UserStatement,
} from "@keelson/memory";
export {
  type FoundRoutine,
  findRoutines,
  type SuccessfulRun,
} from "./macros/mining/find-routines.js";

// For a host: the ports to supply, and what to register.

export type { Extraction, LearningDeps } from "./deps.js";
export { learningEvents } from "./events.js";
export { MacroKind } from "./macros/macro.js";
export { macroOperations } from "./macros/operations.js";
export { learningOperations } from "./pipeline/operations.js";

// Learning memories from a journal's outcomes and messages.

export { isWorthReading, suggestFromMessage } from "./conversations/suggest.js";
export type { Lesson } from "./pipeline/lesson.js";
export { listImprovements } from "./pipeline/improvements.js";
export { createLearner } from "./pipeline/learner.js";

// Keeping macros, promoting them, and letting them take a model's turns.

export { createMacroSubject, createMacroTurnFinder } from "./macros/macro-subject.js";
export { maintainMacros } from "./macros/maintain-macros.js";
export { readStoredMacros } from "./macros/stored.js";
