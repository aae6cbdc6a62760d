import type { Caller, Sensitivity } from "@keelson/core-contracts";
import { deriveId } from "@keelson/core-contracts";
import type { Policy, Surroundings, ToolLimit } from "@keelson/safety";

/** Who is calling, and in which run. */
export interface Party {
  readonly caller: Caller;
  readonly project: string;
  readonly run: string;
  /** Limits approvals and reuse to this conversation. By default, `caller.onBehalfOf.conversation`. */
  readonly conversation?: string;
  /** The highest sensitivity of what the run has read so far. */
  readonly sensitivity?: Sensitivity;
}

/** Everything about a conversation that bears on its calls' verdicts. */
export interface CallContext extends Party, Surroundings {
  /** False if there is no client whose own permission prompts a tool can be left to. */
  readonly hasClient?: boolean;
  /** The client shows a held call to its user, in its own prompt. */
  readonly clientAsks?: boolean;
  /** Only a person can have answered that prompt, so their yes may cover more than the one call. */
  readonly personAnswers?: boolean;
  /** Limits some of the caller's tools to certain arguments, as a skill does. */
  readonly limits?: readonly ToolLimit[];
  /** Record each verdict and stop nothing, whatever the policy's own mode. */
  readonly observes?: boolean;
  /** The schedule that started the run. Whatever does more than read is then held. */
  readonly schedule?: string;
  /** How long a held call waits, in place of the policy's time. */
  readonly holdMinutes?: number;
  /** The call undoes work that its run had begun, so it may go ahead though the run is cancelled. */
  readonly cleansUp?: boolean;
  /**
   * Identifies the request that the calls answer, and is the same in an identical retry. That retry gets an approved
   * call again, until its result has been seen. A step that is its own request has its call's id here.
   */
  readonly attempt?: string;
  /** The request that `attempt` names is about one call, whatever id that has, as a hook is. */
  readonly isSingleCall?: boolean;
  readonly signal?: AbortSignal;
}

/** The id of the one hook that is being answered, which a second process may be answering too. */
export const getDelivery = ({ isSingleCall, attempt }: CallContext) =>
  isSingleCall ? attempt : undefined;

/** The id to which approvals, withheld results and reused results are bound. */
export const toHolderId = ({
  caller: { entityId, keyId, onBehalfOf },
  project,
  conversation = onBehalfOf?.conversation,
}: Omit<Party, "run">) =>
  deriveId("who", JSON.stringify([project, entityId, keyId, onBehalfOf?.endUser, conversation]));

/** Whether verdicts are only recorded. Trying a policy out takes someone who is watching, so a scheduled run never observes. */
export const isObserving = (policy: Policy, { observes, schedule }: CallContext) =>
  schedule === undefined && (observes === true || policy.definition.mode === "observe");
