import type { Policy } from "@keelson/safety";
import type { CallContext } from "./context.js";
import type { Conversation, ConversationSetup } from "./conversation.js";
import { openConversation } from "./conversation.js";
import type { CheckpointDeps } from "./deps.js";
import type { Allowances } from "./holding/allowances.js";
import { createAllowances } from "./holding/allowances.js";
import type { Holds } from "./holding/holds.js";
import { createHolds } from "./holding/holds.js";

/** Judges every tool call and admits every result. The only way to do either is through a conversation. */
export interface Checkpoint {
  /** The policy that is in force now. */
  policy(): Policy;
  readonly holds: Holds;
  readonly allowances: Allowances;
  /** Opening a conversation costs nothing, so a run whose context changes can open one for each step. */
  openConversation(context: CallContext, options?: ConversationSetup): Conversation;
}

export function createCheckpoint(deps: CheckpointDeps): Checkpoint {
  return {
    policy: deps.policy,
    holds: createHolds(deps),
    allowances: createAllowances(deps),
    openConversation: (context, options) => openConversation(deps, context, options),
  };
}
