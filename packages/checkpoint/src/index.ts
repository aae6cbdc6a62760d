// The guard, which wraps a set of tools.
export type { Approve } from "./deps.js";
export { createGuard, type Guard, type GuardOptions, type GuardState } from "./guard/guard.js";
export type { PolicyFor } from "./guard/typed-policy.js";
export { Stopped } from "./guard/wrap-tool.js";

// Policies, verdicts and faults, so that one import is enough.
export { Fault } from "@keelson/core-contracts";
export {
  definePolicy,
  type Judgement,
  type Policy,
  parsePolicy,
  type Verdict,
} from "@keelson/safety";

// Conversations, for a loop of your own. `@keelson/checkpoint/stored` keeps them in a database.
export { PAGE_TOOL } from "./admitting/paging.js";
export type { Checkpoint } from "./checkpoint.js";
export type { CallContext } from "./context.js";
export type { Conversation, ConversationSetup } from "./conversation.js";
export { createMemoryStore } from "./in-memory/memory-store.js";
export { type ReplayedEntry, replayRecording } from "./in-memory/replay.js";
export { openUnstoredConversation } from "./in-memory/unstored-conversation.js";
export { createSurroundings } from "./surroundings.js";

// What waits for a person, and what a person has allowed.
export { formatAllowCommand } from "./holding/advice.js";
export type { Allowances } from "./holding/allowances.js";
export type { Held, Hold } from "./holding/hold.js";
export type { Holds } from "./holding/holds.js";

// Events and operations, for a host.
export { ConversationAllowanceGiven, checkpointEvents, HoldMoved, HoldOpened } from "./events.js";
export { holdOperations } from "./operations/hold-operations.js";
export { policyOperations } from "./operations/policy-operations.js";
export { listWaitingHolds } from "./operations/waiting.js";
