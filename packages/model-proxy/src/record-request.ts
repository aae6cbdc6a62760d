import type { Sensitivity } from "@keelson/core-contracts";
import { FULL_GRANT } from "@keelson/core-contracts";
import { deriveEventId } from "@keelson/event-store";
import type { InTransaction, Recorder } from "@keelson/runs";
import {
  createRecorder,
  ModelAnswered,
  SensitivityRaised,
  toMarkIdentity,
  toMessageId,
} from "@keelson/runs";
import type { MessagePart } from "@keelson/safety";
import type { RecordedRequest, SentReply } from "./exchange.js";
import type { RunIdentity } from "./identity/identify-run.js";
import type { Namer } from "./namer.js";
import { toReplyIdentity } from "./previous-reply.js";
import type { ModelProxyDeps } from "./request.js";

/** How a request ended. The rest of its event is filled in. */
export type RequestEnding = Omit<
  ModelAnswered,
  "conversation" | "keyId" | "endUser" | "reach" | "calls"
>;

interface RecordingOptions {
  readonly sensitivity: Sensitivity;
  readonly keepsText: boolean;
  readonly namer?: Namer;
  /** For a request that goes on from a stored reply: that reply's place in the run. */
  readonly after?: number;
}

/** A recorder that keeps the journal out of the request's way, and stores a resent message only once. */
export async function openRecorder(
  deps: ModelProxyDeps,
  { run, caller, conversation, isStarted, sensitivity: before }: RunIdentity,
  { sensitivity, keepsText, namer, after }: RecordingOptions,
): Promise<Recorder> {
  /** A request that goes on from a reply does not show what was said before, so the journal says if its words repeat. */
  async function nameMessage(part: MessagePart) {
    const name = namer?.nameMessage(part);
    if (name === undefined || after === undefined || part.role === "system") return name;
    const [same] = (
      await deps.journal.find(deps.database, FULL_GRANT, [toMessageId(run, name)])
    ).values();
    return same && same.version < after ? `${name}-${after}` : name;
  }

  const recorder = createRecorder(deps, run, {
    mode: "buffered",
    isClientRun: true,
    start: isStarted
      ? undefined
      : { entrance: "gateway", conversation, endUser: caller.onBehalfOf?.endUser },
    labels: { origin: "external", sensitivity },
    keepsMetadataOnly: !keepsText,
    nameMessage,
    nameCall: namer?.nameCall,
  });
  if (sensitivity !== before) {
    // On disk before the request goes out, since the conversation must keep to local providers from here on.
    await recorder.recordEvent(
      SensitivityRaised,
      {},
      { origin: "agent", identity: toMarkIdentity(run, sensitivity) },
    );
    await recorder.commit();
  }
  return recorder;
}

/** Journals how a request ended, with all that is still queued for its run, in one transaction. */
export async function recordEnding(
  deps: ModelProxyDeps,
  { request, identity, recorder }: RecordedRequest,
  ending: RequestEnding,
  reply?: SentReply,
  also?: InTransaction,
): Promise<void> {
  const { database, journal, onHeld } = deps;
  const { caller, project } = request;
  const { domains, sensitivity } = caller.grant;
  const endUser = caller.onBehalfOf?.endUser;
  const answered: ModelAnswered = {
    ...ending,
    calls: reply?.calls ?? [],
    conversation: identity.conversation,
    keyId: caller.keyId,
    endUser,
    reach: ending.replyId ? { domains, sensitivity } : undefined,
  };

  // Local servers reuse their replies' ids, and each answer's usage counts.
  const own = ending.replyId && toReplyIdentity(identity.sender, ending.replyId);
  const isTaken = !own || (await journal.stored(database, [deriveEventId(project, own)])).size > 0;
  await recorder.recordEvent(ModelAnswered, answered, {
    origin: "agent",
    identity: isTaken ? undefined : own,
  });

  await recorder.commit(async (tx) => {
    await identity.saveHistory?.(tx, reply?.sent);
    await also?.(tx);
    for (const hold of reply?.held ?? [])
      await onHeld?.(tx, {
        ...hold,
        project,
        run: recorder.run.id,
        endUser,
        conversation: request.conversation,
      });
  });
  request.onAnswered?.({ ...answered, verdicts: reply?.verdicts ?? [] });
}
