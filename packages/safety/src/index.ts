export { Admission, type Admitted, admit } from "./admitting/admit.js";
export { redactValue } from "./admitting/redact-value.js";
export { type Examination, needsEvidence } from "./judging/examination.js";
export { type Call, examine } from "./judging/examine.js";
export { describeSource, explainVerdict } from "./judging/explain.js";
export { decide, type Evidence, judge, judgeTool } from "./judging/judge.js";
export { touchesKeelson } from "./judging/protect-keelson.js";
export { Allowance, allowancesFor, Objection, objectionsIn, Verdict } from "./judging/verdict.js";
export { visible } from "./judging/visible.js";
export { type PolicyDefinition, policyJsonSchema } from "./policy/definition.js";
export { type DraftedTool, draftPolicy } from "./policy/draft.js";
export {
  compile as restorePolicy,
  definePolicy,
  mayRepeat,
  onlyReads,
  type Policy,
  parsePolicy,
  type Rule,
  reuseSeconds,
  strayArguments,
} from "./policy/policy.js";
export { PRESETS } from "./policy/presets/presets.js";
export { createLedger, type Ledger } from "./provenance/ledger.js";
export { fieldNamesIn } from "./provenance/passages.js";
export { Seen, Source } from "./provenance/seen.js";
export type { Files, Situation, Surroundings } from "./situation.js";
