export type { BudgetLimits, Budgets } from "./budgets/budgets.js";
export { createBudgets } from "./budgets/budgets.js";
export { believable, completeWithin, totalOf } from "./budgets/complete-within.js";
export { metered } from "./budgets/metered.js";
export type { ClientConversation, ClientRun } from "./client-run.js";
export { findClientRun, toClientRunId } from "./client-run.js";
export {
  CallJudged,
  HoldAwaited,
  MacroFollowed,
  ModelAnswered,
  OutcomeReported,
  RunCompacted,
  RunFinished,
  RunStarted,
  RunStatus,
  runEvents,
  SensitivityRaised,
  SkillLoaded,
  StepFinished,
  StepProposed,
  toAwaitedIdentity,
  WorkflowSuspended,
  WorkflowTakenUp,
} from "./events.js";
export { createNoModelFault, runFault } from "./faults.js";
export type { Filing, MessagePayload } from "./message-events.js";
export {
  AccessLabel,
  AssistantMessage,
  filing,
  Metadata,
  RuntimeMessage,
  UserMessage,
} from "./message-events.js";
export { runOperations } from "./operations.js";
export type { MacroTurn, RunPromotions } from "./promoted.js";
export { isByMacro, proposeMacroTurn } from "./promoted.js";
export { findRuns } from "./reading/find-runs.js";
export type { PastRun, VerifiedOutcome } from "./reading/past-run.js";
export { listPastRuns, readPastRun } from "./reading/past-run.js";
export { queryAllEvents } from "./reading/query-events.js";
export { requireRunStart, requireUnnarrowed } from "./reading/require-run.js";
export type { RunEntry, RunState, StepRecord } from "./reading/run-state.js";
export { applyEvent, foldRun, listModelUses, readRunState } from "./reading/run-state.js";
export { listScheduledPrompts } from "./reading/scheduled-prompts.js";
export type { ParsedOutput } from "./reading/tool-output.js";
export { parseOutput } from "./reading/tool-output.js";
export { listToolsSeen } from "./reading/tools-seen.js";
export type { ModelRequest, ToolUse } from "./reading/traffic.js";
export { macroTurns, modelRequests, toolUses, wentWell } from "./reading/traffic.js";
export type { CallAnswer, PastCall, RunTurn } from "./reading/turns.js";
export { SKILL_TOOL_NAME, toCallAnswer } from "./reading/turns.js";
export { expiringRunEvents, findUnfinishedRuns } from "./reading/unfinished-runs.js";
export type { AnnouncedCall } from "./recording/announce-call.js";
export { announceCall, findAnnouncedConversation } from "./recording/announce-call.js";
export type { AtFaultPoint } from "./recording/fault-points.js";
export { FAULT_POINTS } from "./recording/fault-points.js";
export type { Recorder } from "./recording/recorder.js";
export { createRecorder, redactCall } from "./recording/recorder.js";
export type { Step, StepKind } from "./recording/step.js";
export { toPhaseId } from "./recording/step.js";
export type { StepRunner, StepRunnerDeps } from "./recording/step-runner.js";
export { createStepRunner } from "./recording/step-runner.js";
export type { InTransaction } from "./recording/write-queue.js";
export { countRuns } from "./reports/count-runs.js";
export { RunList } from "./reports/list-runs.js";
export { RunReport, readRunReport } from "./reports/run-report.js";
export type { Prices } from "./reports/usage.js";
export type { Run, RunStores } from "./run.js";
export {
  combineLabels,
  limitRecall,
  toEnvelope,
  toMarkIdentity,
  toRecordedIdentity,
  toRecordedRunId,
} from "./run.js";
export type { ControlDeps } from "./signals/control.js";
export { listRunProgress, RunProgress, sendSignal } from "./signals/control.js";
export type { SignalWatch } from "./signals/halt.js";
export { readHalt, requireNotHalted, watchSignals } from "./signals/halt.js";
export type { Completion, RecallHit, ToolStepResult } from "./step-kinds.js";
export {
  joinResultTexts,
  listResultTexts,
  ModelStep,
  PlanStep,
  PromptStep,
  RecallStep,
  RepairStep,
  ToolStep,
  toRefusal,
  toStepResult,
} from "./step-kinds.js";
export type { FinishedStep } from "./recording/step.js";
