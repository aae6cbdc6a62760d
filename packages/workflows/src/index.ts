// Defining a workflow.

export { step } from "./definition/builder.js";
export { listAllSteps, type WorkflowStep } from "./definition/step.js";
export { defineWorkflow, parseWorkflow, Workflow, WorkflowName } from "./definition/workflow.js";

// Running workflows without the runtime.

export { type EmbeddedWorkflows, openWorkflows, type WorkflowsOptions } from "./open-workflows.js";

// Hosting workflows on your own stores, as the runtime does.

export type { WorkflowDeps } from "./deps.js";
export { RunPredicted, workflowEvents } from "./events.js";
export { WorkflowKind } from "./installed.js";
export { AttachedField, workflowOperations } from "./operations.js";
export { createRunControl } from "./run-control.js";
export { createWakingPart } from "./run-job.js";
export { defineWorkflowJob } from "./running/workflow-job.js";

// Starting a run, and reading what it did.

export { DetailedRunReport, findLeadingWorkflow, readDetailedReport } from "./detailed-report.js";
export { driveRun, pinWorkflow, runWorkflow } from "./start-workflow.js";

// Predicting what a workflow would do.

export {
  type CallPlan,
  type PlannedCall,
  planNextCalls,
} from "./plan-next-calls.js";
export { simulateWorkflow } from "./simulate-workflow.js";

// Schedules.

export { scheduleOperations } from "./schedules/operations.js";
export { type BuiltInSchedule, ScheduleKind } from "./schedules/schedule.js";
export { defineScheduleJob } from "./schedules/schedule-job.js";
export { createSchedules, type Schedules } from "./schedules/schedules.js";
