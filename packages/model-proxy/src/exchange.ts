import type { Conversation } from "@keelson/checkpoint";
import type { Sensitivity, ToolCall } from "@keelson/core-contracts";
import type { ModelAnswered, Recorder } from "@keelson/runs";
import type { AdmittedOutput } from "@keelson/safety";
import type { ResentReply } from "./identity/history-trail.js";
import type { RunIdentity } from "./identity/identify-run.js";
import type { Namer } from "./namer.js";
import type { PreviousReply } from "./previous-reply.js";
import type { Protocol, ReviewOutcome, WireTurn } from "./protocols/protocol.js";
import type { Receipts } from "./receipts/receipts.js";
import type { AnsweredRequest, HeldCall, ProxyRequest } from "./request.js";

/** A request, and the run that it is recorded in. */
export interface RecordedRequest {
  readonly request: ProxyRequest;
  readonly identity: RunIdentity;
  /** The highest that the conversation has had, since replies repeat what they were told. */
  readonly sensitivity: Sensitivity;
  readonly recorder: Recorder;
}

/** A request for a model's next turn, once its history has been through the checkpoint. */
export interface Exchange extends RecordedRequest {
  readonly protocol: Protocol;
  readonly conversation: Conversation;
  readonly namer: Namer;
  /** None where the provider keeps the conversation, since nothing is resent then. */
  readonly receipts?: Receipts;
  /** The reply that it goes on from, where the provider keeps the conversation. */
  readonly previous?: PreviousReply;
  readonly turns: readonly WireTurn[];
  /** The results in `turns`, in order, as they were admitted. */
  readonly results: readonly AdmittedCall[];
}

export interface AdmittedCall {
  readonly call: ToolCall;
  readonly output: AdmittedOutput;
}

/** What the client is sent of a reply, and what is journaled of it. */
export interface SentReply {
  readonly sent: ResentReply;
  readonly calls: ModelAnswered["calls"];
  readonly verdicts: AnsweredRequest["verdicts"];
  readonly held: readonly Pick<HeldCall, "id" | "tool">[];
}

/** A model's reply after the checkpoint has judged its calls. */
export interface ReviewedReply extends SentReply {
  readonly reviewed: ReviewOutcome;
}
