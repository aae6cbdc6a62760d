// For Keelson's other packages. What is not in the index may change in any release.

export { type AdmittedOutput, MAX_KEPT_CHARACTERS } from "./admitting/admit-result.js";
export { cutTo, pageOf } from "./admitting/cutting.js";
export { PAGE_TOOL } from "./admitting/paging.js";
export { type Checkpoint, createCheckpoint } from "./checkpoint.js";
export type { CallContext, Party } from "./context.js";
export { type Conversation, createConversation, type Transcript } from "./conversation.js";
export type { History } from "./deps.js";
export { CallJudged, checkpointEvents, HoldMoved, HoldOpened, ResultAdmitted } from "./events.js";
export { adviseById, allowCommand } from "./holding/advice.js";
export { createMemoryConversation } from "./in-memory/memory-conversation.js";
export { createMemoryStore } from "./in-memory/memory-store.js";
export { type Recorded, replay } from "./in-memory/replay.js";
export * from "./index.js";
export { withoutQuotes } from "./judging/evidence.js";
export type { Judgement } from "./judging/judge-call.js";
export { holdOperations } from "./operations/hold-operations.js";
export { policyOperations } from "./operations/policy-operations.js";
export { waitingHolds } from "./operations/waiting.js";
export { surroundingsAt } from "./surroundings.js";
