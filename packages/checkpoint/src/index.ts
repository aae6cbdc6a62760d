export { Fault } from "@keelson/core-contracts";
export { definePolicy, type Policy, parsePolicy, type Verdict } from "@keelson/safety";
export type { Approve } from "./deps.js";
export { createGuard, type Guard, type GuardOptions, type GuardState } from "./guard/guard.js";
export type { PolicyFor } from "./guard/typed-policy.js";
export { Stopped } from "./guard/wrap.js";
export type { Held, Hold } from "./holding/hold.js";
export type { Judgement } from "./judging/judge-call.js";
