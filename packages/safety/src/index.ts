export { Admission, type Admitted, admit } from "./admitting/admit.js";
export { redactCredentials } from "./admitting/redact-credentials.js";
export { judge } from "./judging/judge.js";
export { explainVerdict, Verdict } from "./judging/verdict.js";
export {
  definePolicy,
  type Policy,
  type PolicyDefinition,
  parsePolicy,
  type Rule,
} from "./policy/policy.js";
