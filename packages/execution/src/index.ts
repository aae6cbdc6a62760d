export { executionEvents, RunStarted } from "./events.js";
export type { Run, Step, StepKind } from "./steps/step.js";
export { createStepRunner, type StepRunner } from "./steps/step-runner.js";
export { step } from "./workflows/definition/builder.js";
export type { WorkflowStep } from "./workflows/definition/step.js";
export { defineWorkflow, parseWorkflow, type Workflow } from "./workflows/definition/workflow.js";
