import { FULL_GRANT } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { type Protocol, writeJson } from "@keelson/inference";
import { ModelAnswered } from "../events.js";
import { type Exchange, modelIn, type ProxyDeps, type Relayed } from "./exchange.js";
import type { Opened } from "./open-exchange.js";

/** How many of a run's replies are searched for the one that made a held call. */
const REPLIES = 200;

/** Answers with a call that a person has approved, as the model would have. */
export async function redeem(
  deps: ProxyDeps,
  protocol: Protocol,
  { body }: Exchange,
  { context, record, namer }: Opened,
  hold: string,
): Promise<Relayed> {
  await record.flush();
  const made = protocol.continuing && (await replyThatHeld(deps, record.run, hold));
  const original = made?.calls.find((call) => call.hold === hold);
  const { call: stored, judgement } = await deps.checkpoint.redeem(context, hold);

  // A provider that keeps the conversation knows the call by its first id.
  const call = { ...stored, id: original?.id ?? stored.id };
  const key = namer.call(call);
  const others =
    made?.calls.flatMap((other) => (other === original ? [] : { ...other, removed: true })) ?? [];
  const id = deps.ids("reply");
  await record.reply(
    {
      ...{ api: protocol.name, model: modelIn(body), outcome: "redeemed", route: made?.route },
      ...{ replyId: made && id, madeIn: made?.replyId },
      calls: [...others, { id: call.id, name: call.name, key, removed: false }],
    },
    { judged: [{ call, judgement, key }] },
  );
  const { whole, events } = protocol.replyWith(call, body, {
    id,
    created: Math.floor(deps.now() / 1000),
  });
  return {
    status: 200,
    run: record.run,
    ...(body.stream === true ? { events } : { text: writeJson(whole) }),
  };
}

async function replyThatHeld({ database, journal }: ProxyDeps, run: string, hold: string) {
  const replies = {
    stream: run,
    types: [ModelAnswered.type],
    order: "newest",
    limit: REPLIES,
  } as const;
  const { items } = await journal.query(database, FULL_GRANT, replies);
  return items
    .flatMap((event) => payloadOf(ModelAnswered, event) ?? [])
    .find(
      ({ outcome, calls }) => outcome !== "redeemed" && calls.some((call) => call.hold === hold),
    );
}
