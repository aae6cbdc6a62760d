// For Keelson's other packages. What is not in the index may change in any release.

export { Account } from "./accounts/account.js";
export { countRuns } from "./accounts/count-runs.js";
export { unnarrowed } from "./accounts/unnarrowed.js";
export { type Agent, createAgent } from "./agent.js";
export { type BudgetLimits, type Budgets, createBudgets } from "./budgets/budgets.js";
export { completeWithin } from "./budgets/complete-within.js";
export { ComponentKind, loadComponents } from "./code/components.js";
export { componentOperations } from "./code/operations.js";
export { OutcomeReported, SkillLoaded } from "./events.js";
export { noModel } from "./faults.js";
export type { Answer, Outcome, PastCall, PastRun, Turn } from "./history/past-run.js";
export { pastRuns, readPastRun } from "./history/past-runs.js";
export { runLedgers } from "./history/run-ledgers.js";
export { runsOf } from "./history/runs-of.js";
export { toolsSeen } from "./history/tools-seen.js";
export {
  type ModelRequest,
  macroTurns,
  modelRequests,
  type ToolUse,
  toolUses,
  wentWell,
} from "./history/traffic.js";
export { expiringTypes, unfinishedRuns } from "./history/unfinished-runs.js";
export * from "./index.js";
export { requireNoCredential, type ShelfDeps, type Shelved, shelfOf } from "./installed/shelf.js";
export type { AgentDeps } from "./loop/deps.js";
export { announceCall, conversationOfCall } from "./mediated/hand-over.js";
export { journaledTranscript, type Mediated, mediatedRunId } from "./mediated/transcript.js";
export { executionOperations } from "./operations.js";
export { isByMacro, type Promoted, type Shortcut } from "./promoted.js";
export type { Answered, Exchange, ProxySettings, Relayed } from "./proxied/exchange.js";
export { createModelProxy, type ModelProxy } from "./proxied/model-proxy.js";
export { usageOperations } from "./proxied/operations.js";
export type { Prices } from "./proxied/usage.js";
export { recordedTurns } from "./recorded/recorded-turns.js";
export { replayRuns } from "./recorded/replay-runs.js";
export { runsFormat } from "./recorded/runs-format.js";
export { scheduleOperations } from "./schedules/operations.js";
export { type BuiltIn, ScheduleKind } from "./schedules/schedule.js";
export type { Schedule } from "./schedules/schedules.js";
export { createSchedules } from "./schedules/schedules.js";
export { signalOperations } from "./signals/operations.js";
export { haltOf } from "./signals/signals.js";
export { skillOperations } from "./skills/operations.js";
export { installSkill, reindexSkills, type SkillDeps, SkillKind } from "./skills/skill-index.js";
export { SKILL_TOOL } from "./skills/skill-tool.js";
export { type AtFaultPoint, FAULT_POINTS } from "./steps/fault-points.js";
export { said } from "./steps/said.js";
export type { StepRunnerDeps } from "./steps/step-runner.js";
export { WorkflowName } from "./workflows/definition/workflow.js";
export type { Tools } from "./workflows/deps.js";
export { WorkflowKind } from "./workflows/installed.js";
export { Attached, workflowOperations } from "./workflows/operations.js";
export { createRunQueue } from "./workflows/queue.js";
export { type Rehearsal, rehearse, type Wanted } from "./workflows/rehearse.js";
export { isAwaited } from "./workflows/running/holds.js";
export { runWorkflow } from "./workflows/start.js";
