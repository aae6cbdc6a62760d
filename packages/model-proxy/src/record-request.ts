import type { Sensitivity } from "@keelson/core-contracts";
import { FULL_GRANT } from "@keelson/core-contracts";
import type { RowChange } from "@keelson/database";
import { deriveEventId, payloadOf, readOrElse } from "@keelson/event-store";
import type { Recorder } from "@keelson/runs";
import {
  createRecorder,
  draftUsageCopy,
  ModelAnswered,
  SensitivityRaised,
  toMarkIdentity,
  toMessageId,
  UserMessage,
} from "@keelson/runs";
import type { MessagePart } from "@keelson/safety";
import type { Exchange, RecordedRequest, SentReply } from "./exchange.js";
import type { RunIdentity } from "./identity/identify-run.js";
import type { Namer } from "./namer.js";
import { toReplyIdentity } from "./previous-reply.js";
import type { Receipts } from "./receipts/receipts.js";
import { recordDelegations } from "./relayed-prompts.js";
import type { ModelProxyDeps } from "./request.js";

/** How a request ended. The rest of its event is filled in. */
export type RequestEnding = Omit<
  ModelAnswered,
  "conversation" | "requestName" | "keyId" | "endUser" | "reach" | "calls"
>;

interface RecordingOptions {
  readonly sensitivity: Sensitivity;
  readonly keepsText: boolean;
  readonly namer?: Namer;
  readonly receipts?: Receipts;
  /** For a request that goes on from a stored reply: that reply's place in the run. */
  readonly after?: number;
}

/** A recorder that keeps the journal out of the request's way, and stores a resent message only once. */
export async function openRecorder(
  deps: ModelProxyDeps,
  { run, caller, conversation, isStarted, sensitivity: before }: RunIdentity,
  { sensitivity, keepsText, namer, receipts, after }: RecordingOptions,
): Promise<Recorder> {
  /** The place in the run of the last reply before this request. There is none for a retry, whose words are no repeat. */
  async function findLastReply() {
    if (after !== undefined) return after;
    const types = [ModelAnswered.type, UserMessage.type];
    const latest = { stream: run.id, types, order: "newest", limit: 20 } as const;
    let version: number | undefined;
    for (const event of (await deps.journal.query(deps.database, FULL_GRANT, latest)).items) {
      if (event.type === UserMessage.type && version !== undefined) break;
      const { outcome = "failed", requestName } = payloadOf(ModelAnswered, event) ?? {};
      if (["failed", "broken", "cancelled"].includes(outcome)) continue;
      if (namer && requestName?.startsWith(namer.nameRequest())) return undefined;
      version ??= event.version;
    }
    return version;
  }

  /** A request need not show all that was said before, so the journal says if its new words repeat. */
  async function nameMessage(part: MessagePart) {
    const name = namer?.nameMessage(part);
    if (name === undefined) return name;
    const isNew = after !== undefined || (isStarted && namer?.isInNewTurn());
    const isRecorded = receipts?.isRecorded(name);
    if (!isRecorded) receipts?.noteRecorded(name);
    if (!isNew || part.role === "system") return isRecorded ? null : name;
    const [same] = (
      await readOrElse(
        deps.journal.find(deps.database, FULL_GRANT, [toMessageId(run, name)]),
        new Map(),
      )
    ).values();
    const lastReply = same && (await findLastReply());
    return same && lastReply && same.version < lastReply ? `${name}-${lastReply}` : name;
  }

  const recorder = createRecorder(deps, run, {
    mode: "buffered",
    isClientRun: true,
    commitGroup: deps.commitGroup,
    start: isStarted
      ? undefined
      : { entrance: "gateway", conversation, endUser: caller.onBehalfOf?.endUser },
    labels: { origin: "external", sensitivity },
    keepsMetadataOnly: !keepsText,
    nameMessage,
    nameCall: namer?.nameCall,
    nameResult: namer?.nameAdmitted,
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
  { request, identity, recorder, namer, receipts, turns = [] }: RecordedRequest & Partial<Exchange>,
  ending: RequestEnding,
  reply?: SentReply,
  changes: readonly RowChange[] = [],
): Promise<void> {
  const { database, journal, onHeld } = deps;
  const { caller, project } = request;
  const { domains, sensitivity } = caller.grant;
  const endUser = caller.onBehalfOf?.endUser;
  const answered: ModelAnswered = {
    ...ending,
    calls: reply?.calls ?? [],
    conversation: identity.conversation,
    requestName: namer?.nameRequest(),
    keyId: caller.keyId,
    endUser,
    reach: ending.replyId ? { domains, sensitivity } : undefined,
  };

  await recordDelegations(request, recorder, turns, reply?.sent.calls ?? []);

  // Local servers reuse their replies' ids, and each answer's usage counts.
  const own = ending.replyId && toReplyIdentity(identity.sender, ending.replyId);
  const isTaken =
    !own ||
    (await readOrElse(journal.stored(database, [deriveEventId(project, own)]), new Set())).size > 0;
  await recorder.recordEvent(ModelAnswered, answered, {
    origin: "agent",
    identity: isTaken ? undefined : own,
  });

  const place = { project, run: recorder.run.id, endUser, conversation: request.conversation };
  recorder.addEffects({
    changes: [
      ...(identity.draftHistory?.(reply?.sent) ?? []),
      ...changes,
      ...(receipts?.draftChanges() ?? []),
      ...(reply?.held ?? []).flatMap((hold) => onHeld?.({ ...hold, ...place }) ?? []),
    ],
    // The answer was paid for, even if the run was erased while the provider gave it.
    ifErased: [draftUsageCopy(answered, { project, actor: caller.entityId })],
  });
  await recorder.commit();
  request.onAnswered?.({ ...answered, verdicts: reply?.verdicts ?? [] });
}
