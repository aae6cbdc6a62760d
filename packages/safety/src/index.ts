// Writing and loading a policy.

// Admitting a result.
export { Admission, type Admitted, admit } from "./admitting/admit.js";
export { redactValue } from "./admitting/redact-value.js";
// Showing a verdict to a person, and keeping their answer.
export { escapeInvisible } from "./judging/escape-invisible.js";
// Judging in two halves, to load the conversation only for a call that needs it.
export { type Examination, needsEvidence } from "./judging/examination.js";
// Judging a call.
export type { Call } from "./judging/examine.js";
export { examine } from "./judging/examine.js";
export { describeSource, explainVerdict } from "./judging/explain.js";
// What a policy says about a tool.
export { decide, judge, judgeTool } from "./judging/judge.js";
export { touchesKeelson } from "./judging/protect-keelson.js";
export {
  Allowance,
  deriveAllowances,
  listObjections,
  Objection,
  Verdict,
} from "./judging/verdict.js";
export {
  buildPolicyJsonSchema,
  type PolicyDefinition,
} from "./policy/definition.js";
export { type DraftedTool, draftPolicy } from "./policy/draft.js";
export {
  definePolicy,
  findUnknownArguments,
  getCacheSeconds,
  isReadOnlyTool,
  mayRepeat,
  type Policy,
  parsePolicy,
  restorePolicy,
} from "./policy/policy.js";
export { PRESETS } from "./policy/presets/presets.js";
// Recording what the model has read, so that values can be traced.
export { createLedger, type Ledger } from "./provenance/ledger.js";
export { listResultFields } from "./provenance/passages.js";
export { Seen, Source } from "./provenance/seen.js";
export type { Surroundings } from "./situation.js";
export type { AdmittedOutput } from "./transcript.js";
export { readTypedText } from "./labelling/label-message.js";
export { clean } from "./labelling/clean.js";
export { MAX_KEPT_CHARACTERS } from "./transcript.js";
export type { Judgement } from "./transcript.js";
export type { MessageRole } from "./labelling/label-message.js";
export type { RunPosition } from "./transcript.js";
export type { Transcript } from "./transcript.js";
export { labelMessage } from "./labelling/label-message.js";
export { readScheduledPrompt } from "./labelling/client-tools.js";
export { readUserReply } from "./labelling/client-tools.js";
export { removeQuotes } from "./transcript.js";
export type { MessagePart } from "./labelling/label-message.js";
export type { Labels } from "./transcript.js";
export { requireNoCredential } from "./admitting/require-no-credential.js";
export { RECALLED_TAG } from "./labelling/tags.js";
export { readContent } from "./labelling/read-content.js";
export { Removed } from "./labelling/clean.js";
export type { Cleaned } from "./labelling/clean.js";
export { isForeignBlock } from "./labelling/read-content.js";
