// Taking changes of your own kinds to production, on a database of their own.

export type { Candidate, CandidateStage } from "./candidate.js";
export type { CandidateDraft, PromotionDeps, Subject } from "./deps.js";
export {
  type CandidateDetails,
  type CandidateListing,
  type EmbeddedPromotion,
  openPromotion,
} from "./open-promotion.js";

// For a host that shares its stores: the service, what to register, and what to run on a schedule.

export { advanceCandidates } from "./advance.js";
export type { Traffic } from "./canary/traffic.js";
export { createPromotion, type Promotion, type PromotionOptions } from "./create-promotion.js";
export { promotionEvents } from "./events.js";
export { promotionOperations } from "./operations.js";

// Reading candidates, for a host's inbox and diagnostics.

export { CandidateKind, OPEN_STAGES, TRIAL_STAGES } from "./candidate.js";
export { listCandidates, listRollbacks } from "./candidate-store.js";
export { listWaitingPromotions } from "./decisions.js";

// Promoting an order of models or providers.

export type { Routers } from "./routes/routers.js";
export { createRouteOrderFinder, createRoutesSubject } from "./routes/routes-subject.js";

// The canary's statistics alone.

export {
  againstControl,
  againstFloor,
  type CanaryResult,
  CanarySettings,
  type Tally,
} from "./canary/bounds.js";
