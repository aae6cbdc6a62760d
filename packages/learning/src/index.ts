export type { Access, LearningDeps } from "./deps.js";
export { learningEvents } from "./events.js";
export { macrosErasedWith } from "./macros/erasing.js";
export { MacroKind } from "./macros/macro.js";
export { macroOperations } from "./macros/operations.js";
export { keepMacros } from "./macros/upkeep.js";
export { createLearner } from "./pipeline/learner.js";
export { learningOperations } from "./pipeline/operations.js";
