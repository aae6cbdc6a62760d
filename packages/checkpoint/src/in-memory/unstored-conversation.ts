import { createIds, OWNER } from "@keelson/core-contracts";
import type { Policy } from "@keelson/safety";
import type { Checkpoint } from "../checkpoint.js";
import { createCheckpoint } from "../checkpoint.js";
import type { CallContext } from "../context.js";
import type { Conversation, ConversationSetup } from "../conversation.js";
import type { CheckpointDeps } from "../deps.js";
import { adviseAllowCommand } from "../holding/advice.js";
import { createMemoryStore } from "./memory-store.js";

export interface UnstoredOptions
  extends Partial<Omit<CheckpointDeps, "history">>,
    Pick<ConversationSetup, "registry" | "seen"> {
  readonly policy: () => Policy;
  readonly context?: Partial<CallContext>;
}

/** Opens a conversation that lives in memory, with a checkpoint of its own. By default its caller is the owner. */
export function openUnstoredConversation({
  context,
  registry,
  seen = [],
  ...given
}: UnstoredOptions): {
  conversation: Conversation;
  checkpoint: Checkpoint;
} {
  const {
    now = Date.now,
    ids = createIds(now),
    store = createMemoryStore(now),
    advise = adviseAllowCommand,
  } = given;
  const checkpoint = createCheckpoint({ ...given, now, ids, store, advise });
  const party = { caller: OWNER, project: "default", run: "run", ...context };
  return { checkpoint, conversation: checkpoint.openConversation(party, { registry, seen }) };
}
