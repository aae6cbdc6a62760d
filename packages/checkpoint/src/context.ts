import { type Caller, type Sensitivity, stableId } from "@keelson/core-contracts/internal";
import type { Seen, Surroundings } from "@keelson/safety/internal";

/** Who is calling, and in which run. */
export interface Party {
  readonly caller: Caller;
  readonly project: string;
  readonly run: string;
  /** Narrows approvals and reuse to it, as a conversation that the caller itself names does. */
  readonly conversation?: string;
  /** From a client that sends its whole history: that, in place of the journal's, unless it `continues` it. */
  readonly request?: { readonly seen: readonly Seen[]; readonly continues: boolean };
  /** For an entrance that has not yet written down what a hold would follow. */
  readonly beforeHold?: () => Promise<void>;
  /** Of what the run has read so far. */
  readonly sensitivity?: Sensitivity;
}

export interface CallContext extends Party, Surroundings {
  /** False where no client has permissions of its own to leave a tool to. */
  readonly hasClient?: boolean;
  /** Record each verdict and stop nothing, whatever the policy's own mode. */
  readonly observes?: boolean;
  /** The schedule that started the run. Whatever does more than read is then held. */
  readonly schedule?: string;
  /** How long a held call waits, in place of the policy's time. */
  readonly holdMinutes?: number;
  /** The call puts back what its run had begun, so it goes ahead though the run is cancelled. */
  readonly cleansUp?: boolean;
  readonly signal?: AbortSignal;
}

/** What approvals, withheld results and reused results are bound to. */
export const holderOf = ({
  caller: { entityId, keyId, onBehalfOf },
  project,
  conversation = onBehalfOf?.conversation,
}: Omit<Party, "run">) =>
  stableId("who", JSON.stringify([project, entityId, keyId, onBehalfOf?.endUser, conversation]));
