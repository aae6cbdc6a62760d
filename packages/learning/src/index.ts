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
// Reading stored macros, and trying them in shadow.
export {
  isMacroVersion,
  planMacroTurns,
  replayShadow,
} from "./macros/in-production.js";
export {
  findMacro,
  type LoadedMacro,
  loadMacros,
} from "./macros/load-macros.js";
export { MacroKind } from "./macros/macro.js";
export { maintainMacros } from "./macros/maintain-macros.js";
export {
  type FoundRoutine,
  findRoutines,
  type SuccessfulRun,
} from "./macros/mining/find-routines.js";
export { macroOperations } from "./macros/operations.js";
export { readStoredMacros } from "./macros/stored.js";
export { toMacroSummary, toMacroView } from "./macros/view.js";
// Learning memories from a journal's outcomes and messages.
export { listImprovements } from "./pipeline/improvements.js";
export { createLearner } from "./pipeline/learner.js";
export { learningOperations } from "./pipeline/operations.js";
