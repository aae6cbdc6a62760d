export { advanceAll } from "./advance.js";
export { waitingPromotions } from "./answer.js";
export { CanarySettings } from "./canary/bounds.js";
export { createTraffic, type Traffic } from "./canary/traffic.js";
export {
  type Candidate,
  CandidateKind,
  type Kind,
  OPEN,
  type Stage,
  UNDER_WAY,
} from "./candidate.js";
export type { Draft, PromotionDeps, Subject, Wish } from "./deps.js";
export { candidatesAt, candidatesOfErased, rollbacksSince } from "./dossier.js";
export { promotionEvents } from "./events.js";
export { promotionOperations } from "./operations.js";
