// Learning from runs and messages that you pass in, with no store.
export {
  extractStatements,
  hasSensitiveTopic,
  type UserStatement,
} from "./conversations/statements.js";
// For a host: the ports to supply, and what to register.
export type { LearningDeps } from "./deps.js";
export { learningEvents } from "./events.js";
// Keeping macros, and letting them take a model's turns.
export { findMacrosToErase as macrosErasedWith } from "./macros/erasing.js";
// Reading stored macros, and trying them in shadow.
export {
  isMacroVersion as isVersion,
  planMacroTurns as shortcutsIn,
  replayShadow as shadowOf,
} from "./macros/in-production.js";
export {
  findMacro,
  type LoadedMacro as Shelved,
  loadMacros as macrosOf,
} from "./macros/load-macros.js";
export { MacroKind } from "./macros/macro.js";
export { maintainMacros as keepMacros } from "./macros/maintain-macros.js";
export {
  type FoundRoutine,
  findRoutines,
  type SuccessfulRun,
} from "./macros/mining/find-routines.js";
export { macroOperations } from "./macros/operations.js";
export { readStoredMacros as storedMacros } from "./macros/stored.js";
export { toMacroSummary as summarise, toMacroView as viewOf } from "./macros/view.js";
// Learning memories from a journal's outcomes and messages.
export { listImprovements } from "./pipeline/improvements.js";
export { createLearner } from "./pipeline/learner.js";
export { learningOperations } from "./pipeline/operations.js";
