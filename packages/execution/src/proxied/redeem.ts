import { FULL_GRANT } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import type { Protocol } from "@keelson/inference/internal";
import { ModelAnswered } from "../events.js";
import { type Exchange, modelIn, type ProxyDeps, type Relayed } from "./exchange.js";
import type { Opened } from "./open-exchange.js";
import { ownReply } from "./own-reply.js";

/** How many of a run's replies are searched for those that made and redeemed a held call. */
const REPLIES = 200;

/**
 * Answers with a call that a person has approved, as the model would have. A client's loop sends
 * the same headers at each step, so an approval that the conversation has gone past is left alone.
 */
export async function redeem(
  deps: ProxyDeps,
  protocol: Protocol,
  { body, approvals = [] }: Exchange,
  { context, record, namer, previous, results }: Opened,
): Promise<Relayed | undefined> {
  if (approvals.length === 0) return undefined;
  await record.flush();
  const replies = await repliesIn(deps, record.run);
  const withHold = (hold: string, isRedeemed: boolean) =>
    replies.flatMap((reply) => {
      const call = reply.calls.find((one) => one.hold === hold && one.removed !== isRedeemed);
      return call && (reply.outcome === "redeemed") === isRedeemed ? { reply, call } : [];
    });
  const isPast = (hold: string) =>
    withHold(hold, true).some(
      ({ reply, call }) =>
        reply.version <= (previous?.version ?? 0) || results.some((one) => one.call.id === call.id),
    );
  const hold = approvals.find((one) => !isPast(one));
  if (hold === undefined) return undefined;

  const [held] = protocol.continuing?.isKept(body) ? withHold(hold, false) : [];
  const { call: stored, judgement } = await deps.checkpoint.redeem(context, hold);
  // A provider that keeps the conversation knows the call by its first id.
  const call = { ...stored, id: held?.call.id ?? stored.id };
  const key = namer.call(call);
  const madeIn = held && (held.reply.madeIn ?? held.reply.replyId);
  const beside = (madeIn && previous?.madeIn === madeIn ? previous : held?.reply)?.calls ?? [];
  const id = deps.ids("reply");
  await record.reply(
    {
      api: protocol.name,
      model: modelIn(body),
      outcome: "redeemed",
      ...(held && { route: held.reply.route, replyId: id, madeIn }),
      calls: [
        ...beside.filter((other) => other.id !== call.id),
        { id: call.id, name: call.name, key, removed: false, hold },
      ],
    },
    { judged: [{ call, judgement, key }] },
  );
  return ownReply(deps, protocol, body, [call], { id, run: record.run });
}

async function repliesIn({ database, journal }: ProxyDeps, stream: string) {
  const latest = { stream, types: [ModelAnswered.type], order: "newest", limit: REPLIES } as const;
  const { items } = await journal.query(database, FULL_GRANT, latest);
  return items.flatMap((event) => {
    const reply = payloadOf(ModelAnswered, event);
    return reply ? { ...reply, version: event.version } : [];
  });
}
