// A run, and how to find it.
export {
  type ClientConversation,
  type ClientRun,
  findClientRun,
  toClientRunId,
} from "./client-run.js";
export { draftKeptUsage, draftUsageCopy } from "./reports/keep-usage.js";
export { requireRunStart, requireUnnarrowed } from "./reading/require-run.js";
export { type Run, type RunStores, toRecordedIdentity, toRecordedRunId } from "./run.js";

// Recording a run.
export {
  type AnnouncedCall,
  announceCall,
  findAnnouncedConversation,
} from "./recording/announce-call.js";
export { type CommitGroup, createCommitGroup } from "./recording/commit-group.js";
export { type AtFaultPoint, FAULT_POINTS } from "./recording/fault-points.js";
export {
  draftRecordedCall,
  type RecordedCall,
  redactRecordedCall,
} from "./recording/recorded-call.js";
export {
  createRecorder,
  toMessageId,
  type Recorder,
  type RecorderOptions,
  redactCall,
} from "./recording/recorder.js";
export { type FinishedStep, type Step, type StepKind, toPhaseId } from "./recording/step.js";
export { createStepRunner, type StepRunner, type StepRunnerDeps } from "./recording/step-runner.js";
export type { InTransaction } from "./recording/write-queue.js";
export { combineLabels, limitRecall, toEnvelope, toMarkIdentity } from "./run.js";

// A run's events. The `summary` of each says what it means.
export {
  CallAnnounced,
  CallJudged,
  HoldAwaited,
  MacroFollowed,
  ModelAnswered,
  UsageKept,
  OutcomeReported,
  PromptDelegated,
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
export {
  AccessLabel,
  AssistantMessage,
  type Filing,
  filing,
  type MessagePayload,
  Metadata,
  RuntimeMessage,
  UserMessage,
} from "./message-events.js";

// The kinds of step, and their results.
export { type ParsedOutput, parseOutput } from "./reading/tool-output.js";
export {
  type Completion,
  joinResultTexts,
  listResultTexts,
  ModelStep,
  PlanStep,
  PromptStep,
  type RecallHit,
  RecallStep,
  RepairStep,
  ToolStep,
  type ToolStepResult,
  toRefusal,
  toStepResult,
} from "./step-kinds.js";

// Reading one run back.
export {
  listPastRuns,
  type PastRun,
  readPastRun,
  type VerifiedOutcome,
} from "./reading/past-run.js";
export {
  applyEvent,
  foldRun,
  listModelUses,
  type RunEntry,
  type RunState,
  readRunState,
  readToolStep,
  type StepRecord,
} from "./reading/run-state.js";
export {
  type CallAnswer,
  type PastCall,
  type RunTurn,
  SKILL_TOOL_NAME,
  toCallAnswer,
} from "./reading/turns.js";
export { RunReport, readRunReport } from "./reports/run-report.js";

// Reading across runs.
export { queryAllEvents } from "./reading/query-events.js";
export { readEntries } from "./reading/read-entries.js";
export { listScheduledPrompts } from "./reading/scheduled-prompts.js";
export {
  countMacroTurns,
  listModelRequests,
  listToolUses,
  type ModelRequest,
  readRunSuccess,
  type ToolUse,
} from "./reading/traffic.js";
export { expiringRunEvents, findUnfinishedRuns } from "./reading/unfinished-runs.js";
export { countRuns } from "./reports/count-runs.js";

// Pausing, resuming and cancelling.
export { type ControlDeps, listRunProgress, RunProgress, sendSignal } from "./signals/control.js";
export { readHalt, requireNotHalted, type SignalWatch, watchSignals } from "./signals/halt.js";

// Token budgets.
export { type BudgetLimits, type Budgets, createBudgets } from "./budgets/budgets.js";
export {
  completeWithinBudget,
  type SpendingDeps,
  sumTokens,
} from "./budgets/complete-within-budget.js";
export { createMeteredModel } from "./budgets/metered-model.js";

// Macros that take a turn in the model's place.
export {
  isMacroCall,
  type MacroTurn,
  proposeMacroTurn,
  type RunPromotions,
} from "./macro-turn.js";

// Operations and faults, for a host.
export { createNoModelFault, runFault } from "./faults.js";
export { runOperations } from "./operations.js";
export type { Prices } from "./reports/prices.js";
