import { createIds, OWNER } from "@keelson/core-contracts/internal";
import { createLedger, type Policy, type Seen } from "@keelson/safety/internal";
import { createCheckpoint } from "../checkpoint.js";
import type { CallContext } from "../context.js";
import { createConversation } from "../conversation.js";
import type { CheckpointDeps } from "../deps.js";
import { adviseByValue } from "../holding/advice.js";
import { createMemoryStore } from "./memory-store.js";

export interface MemoryOptions extends Partial<Omit<CheckpointDeps, "history">> {
  readonly policy: () => Policy;
  readonly context?: Partial<CallContext>;
  /** What it has seen already. */
  readonly seen?: readonly Seen[];
}

/** A conversation of which nothing is stored. */
export function createMemoryConversation({ context, seen, ...given }: MemoryOptions) {
  const {
    policy,
    now = Date.now,
    ids = createIds(now),
    store = createMemoryStore(now),
    advise = adviseByValue,
  } = given;
  let read = { by: policy(), ledger: createLedger(policy(), seen) };
  /** Which fields are trusted depends on the policy. */
  function ledger() {
    if (read.by !== policy())
      read = { by: policy(), ledger: createLedger(policy(), read.ledger.seen) };
    return read.ledger;
  }

  const checkpoint = createCheckpoint({
    ...given,
    now,
    ids,
    store,
    advise,
    history: { ledgerOf: async () => ledger() },
  });
  const conversation = createConversation(
    checkpoint,
    { caller: OWNER, project: "default", run: "run", ...context },
    {
      heard: async (message) => ledger().note(message),
      judged: async () => {},
      async answered({ id, name: tool, arguments: args }, { texts, withheld, ...output }) {
        const isError = output.isError || withheld !== undefined;
        for (const text of withheld === undefined ? texts : [withheld])
          ledger().note({
            kind: "result",
            origin: "external",
            id,
            tool,
            arguments: args,
            text,
            isError,
          });
      },
    },
  );
  return { conversation, checkpoint, ledger };
}
