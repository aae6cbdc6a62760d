export {
  createDatabaseStore,
  createStoredCheckpoint,
  type StoredCheckpointDeps,
} from "./create-stored-checkpoint.js";
export type { StoreDeps } from "./deps.js";
export { provenanceIndexPart } from "./signature-table.js";
export { checkpointPart } from "./tables.js";
export { createToolStep, type ToolStepSetup } from "./tool-step.js";
