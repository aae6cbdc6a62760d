// For Keelson's other packages. What is not in the index may change in any release.

export { advanceAll } from "./advance.js";
export { waitingPromotions } from "./answer.js";
export { CanarySettings } from "./canary/bounds.js";
export { createTraffic, type Traffic } from "./canary/traffic.js";
export { type Candidate, CandidateKind, OPEN, UNDER_WAY } from "./candidate.js";
export type { Draft, PromotionDeps, Subject } from "./deps.js";
export { candidatesAt, candidatesOfErased, rollbacksSince } from "./dossier.js";
export { promotionEvents } from "./events.js";
export * from "./index.js";
export { promotionOperations } from "./operations.js";
