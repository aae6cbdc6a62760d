import type { Caller, Sensitivity, ToolCall } from "@keelson/core-contracts";
import { coreFault, FULL_GRANT, findGrantExcess, NO_GRANT } from "@keelson/core-contracts";
import { deriveEventId, payloadOf } from "@keelson/event-store";
import type { Json } from "@keelson/inference";
import { ModelAnswered, StepProposed, ToolStep, toPhaseId } from "@keelson/runs";
import { readEndUser } from "./identity/end-user.js";
import type { Protocol, WireTurn } from "./protocols/protocol.js";
import type { ModelProxyDeps, ProxyRequest } from "./request.js";

/** A call, with the key of its step. */
export interface KeyedCall {
  readonly call: ToolCall;
  readonly key: string;
}

/** The reply that a request goes on from, where the provider keeps the conversation. */
export interface PreviousReply extends ModelAnswered {
  readonly id: string;
  /** Its calls, which the request may answer without repeating them. */
  readonly made: readonly KeyedCall[];
  readonly sensitivity: Sensitivity;
  /** Its place in its run's stream. */
  readonly version: number;
}

/** The identity of a reply's event, by which a later request can go on from that reply. */
export const toReplyIdentity = ({ entityId, onBehalfOf }: Caller, replyId: string) =>
  JSON.stringify(["reply", entityId, onBehalfOf?.endUser, replyId]);

export async function findPreviousReply(
  { database, journal }: ModelProxyDeps,
  { continuing }: Protocol,
  request: ProxyRequest,
): Promise<PreviousReply | undefined> {
  const { caller, project, body } = request;
  const id = continuing?.readReplyId(body);
  if (id === undefined) return undefined;

  const [event] = (
    await journal.find(database, FULL_GRANT, [deriveEventId(project, toReplyIdentity(caller, id))])
  ).values();
  const reply = payloadOf(ModelAnswered, event);
  // Every customer shares the provider's key, so this is all that keeps one out of another's history.
  if (
    !event ||
    !reply ||
    (reply.endUser && (readEndUser(request) ?? reply.endUser) !== reply.endUser)
  )
    throw coreFault(
      "invalid_input",
      `${continuing?.field} must be a reply that this key and end user got through the gateway.`,
    );
  if (findGrantExcess({ ...NO_GRANT, ...reply.reach }, caller.grant))
    throw coreFault(
      "scope_denied",
      "That reply was given while you could read more than now. Start a new conversation.",
    );

  const run = { id: event.stream, project, actor: event.actor };
  const proposals = await journal.find(
    database,
    FULL_GRANT,
    reply.calls.map(({ key }) => toPhaseId(run, key, "proposal")),
  );
  const made = reply.calls.map(({ key, id, name }): KeyedCall => {
    const { proposal } =
      payloadOf(StepProposed, proposals.get(toPhaseId(run, key, "proposal"))) ?? {};
    return {
      key,
      call: { id, name, arguments: ToolStep.proposal.safeParse(proposal).data?.arguments ?? "" },
    };
  });
  return { ...reply, id, made, sensitivity: event.sensitivity, version: event.version };
}

/** The provider still has the calls that the client never got, and wants an answer to each. */
export function continueFromReply(
  { continuing }: Protocol,
  body: Json,
  previous: PreviousReply,
  turns: readonly WireTurn[],
) {
  const answered = new Set(turns.flatMap((turn) => (turn.kind === "result" ? turn.callId : [])));
  const answers = previous.calls.flatMap(({ id, name, removed }) => {
    if (answered.has(id) || !(removed || previous.madeIn)) return [];
    const text = removed
      ? "This call was not allowed here."
      : "This call was handed over earlier, and may have run. Do not repeat it.";
    return { call: { id, name, arguments: "" }, text };
  });
  continuing?.resume(body, previous.madeIn ?? previous.id, answers);
}
