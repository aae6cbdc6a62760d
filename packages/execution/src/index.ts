export type { Account, CallAccount } from "./accounts/account.js";
export { type Agent, createAgent } from "./agent.js";
export { executionEvents } from "./events.js";
export type { AgentDeps } from "./loop/deps.js";
export { executionOperations } from "./operations.js";
export { runsFormat } from "./recorded/runs-format.js";
export type { Finished, Run, Step, StepKind } from "./steps/step.js";
export { createStepRunner, type StepRunner } from "./steps/step-runner.js";
