// For Keelson's other packages. What is not in the index may change in any release.

export type { LearningDeps } from "./deps.js";
export { learningEvents } from "./events.js";
export * from "./index.js";
export { macrosErasedWith } from "./macros/erasing.js";
export { isVersion, shadowOf, shortcutsIn } from "./macros/in-production.js";
export { MacroKind } from "./macros/macro.js";
export { macroOperations } from "./macros/operations.js";
export { findMacro, macrosOf, type Shelved } from "./macros/shelf.js";
export { storedMacros } from "./macros/stored.js";
export { keepMacros } from "./macros/upkeep.js";
export { summarise, viewOf } from "./macros/view.js";
export { listImprovements } from "./pipeline/improvements.js";
export { createLearner } from "./pipeline/learner.js";
export { learningOperations } from "./pipeline/operations.js";
