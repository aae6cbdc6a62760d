// For Keelson's other packages. What is not in the index may change in any release.

export { Admission } from "./admitting/admit.js";
export { redactValue } from "./admitting/redact-value.js";
export * from "./index.js";
export { type Examination, needsEvidence } from "./judging/examination.js";
export { examine } from "./judging/examine.js";
export { describeSource } from "./judging/explain.js";
export { decide, judgeTool } from "./judging/judge.js";
export { touchesKeelson } from "./judging/protect-keelson.js";
export { Allowance, allowancesFor, Objection, objectionsIn, Verdict } from "./judging/verdict.js";
export { visible } from "./judging/visible.js";
export { policyJsonSchema } from "./policy/definition.js";
export { type DraftedTool, draftPolicy } from "./policy/draft.js";
export {
  mayRepeat,
  onlyReads,
  restorePolicy,
  reuseSeconds,
  strayArguments,
} from "./policy/policy.js";
export { PRESETS } from "./policy/presets/presets.js";
export { fieldNamesIn } from "./provenance/passages.js";
export { Seen, Source } from "./provenance/seen.js";
export type { Surroundings } from "./situation.js";
