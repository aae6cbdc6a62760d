export { type Admitted, admit } from "./admitting/admit.js";
export type { Call } from "./judging/examine.js";
export { explainVerdict } from "./judging/explain.js";
export { judge } from "./judging/judge.js";
export type { Verdict } from "./judging/verdict.js";
export type { PolicyDefinition } from "./policy/definition.js";
export { definePolicy, type Policy, parsePolicy } from "./policy/policy.js";
export { createLedger, type Ledger } from "./provenance/ledger.js";
