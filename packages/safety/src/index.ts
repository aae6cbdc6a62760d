// Writing and loading a policy.
export { buildPolicyJsonSchema, type PolicyDefinition } from "./policy/definition.js";
export {
  defineInferredPolicy,
  definePolicy,
  type Policy,
  parsePolicy,
  restorePolicy,
} from "./policy/policy.js";
export { PRESET_NAMES, PRESETS, SHORT_CODING_POLICY } from "./policy/presets/presets.js";

// Drafting a policy.
export { type DraftedTool, draftPolicy } from "./drafting/draft-policy.js";
export { type SurveyedStep, surveyRuns } from "./drafting/survey-runs.js";

// What a policy says about a tool.
export { judgeTool } from "./judging/judge.js";
export {
  findUnknownArguments,
  getCacheSeconds,
  isReadOnlyTool,
  mayRepeat,
} from "./policy/policy.js";

// Labelling a message: which of its words are the speaker's own.
export { readScheduledPrompt, readUserReply } from "./labelling/client-tools.js";
export {
  labelMessage,
  type MessagePart,
  type MessageRole,
  readTypedText,
} from "./labelling/label-message.js";
export { createEchoFilter, createTurnFilter, type EchoFilter } from "./labelling/private-echoes.js";
export { isForeignBlock, readContent } from "./labelling/read-content.js";

// Recording what the model has read, so that values can be traced.
export {
  createIndexedLedger,
  type IndexedLedger,
  type IndexedText,
  searchLedgers,
  toIndexedText,
} from "./provenance/indexed-ledger.js";
export { createLedger, type Ledger, type LedgerReader } from "./provenance/ledger.js";
export { Seen, Source } from "./provenance/seen.js";
export { buildSignature, MATCHES_ALL } from "./provenance/signature.js";

// Judging a call.
export type { Call } from "./judging/examine.js";
export { judge } from "./judging/judge.js";
export { touchesKeelson } from "./judging/protect-keelson.js";
export { listObjections, Objection, Verdict } from "./judging/verdict.js";
export type { CallSituation, Surroundings, ToolLimit } from "./situation.js";

// Reading a command line, for a record of what it did.
export { type CommandOutline, outlineCommandLine } from "./shell/outline-command.js";

// Judging in two halves, to load the conversation only for a call that needs it.
export { type Examination, needsEvidence, type Quota } from "./judging/examination.js";
export { addEarlierWrites } from "./judging/earlier-writes.js";
export { examine } from "./judging/examine.js";
export { isQuickToExamine } from "./judging/is-quick-to-examine.js";
export { decide } from "./judging/judge.js";

// Showing a verdict to a person, and keeping their answer.
export { escapeInvisible } from "./judging/escape-invisible.js";
export { describeSource, explainVerdict, quoteValue } from "./judging/explain.js";
export {
  Allowance,
  coversAllowance,
  createAllowanceScoper,
  deriveAllowances,
  mayCoverTool,
} from "./judging/allowances.js";
export { deriveConversationAllowances } from "./scoping/conversation-scope.js";

// Admitting a result.
export {
  Admission,
  type Admitted,
  admit,
  decideAdmission,
  redactResult,
  scanResult,
} from "./admitting/admit.js";
export { MARK_NOTICE, MARKS } from "./admitting/mark.js";

// Keeping credentials and private text out of storage.
export { MASKING_RULES } from "./admitting/masking-rules.js";
export { type Findings, redactArguments, redactValue } from "./admitting/redact-value.js";
export { redactVerdict } from "./admitting/redact-verdict.js";
export { requireNoCredential } from "./admitting/require-no-credential.js";
export { type Cleaned, cleanForStorage, Removed } from "./labelling/clean.js";
export { RECALLED_TAG } from "./labelling/tags.js";

// The port through which a checkpoint records a conversation.
export {
  type AdmittedOutput,
  type Judgement,
  type Labels,
  MAX_KEPT_CHARACTERS,
  type RunPosition,
  removeQuotes,
  type Transcript,
} from "./transcript.js";
