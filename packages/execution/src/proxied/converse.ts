import { text } from "node:stream/consumers";
import { Fault } from "@keelson/core-contracts";
import {
  modelAt,
  type Protocol,
  type Review,
  readEvents,
  readJson,
  type Sent,
  tokensIn,
  writeJson,
} from "@keelson/inference/internal";
import { asItIs, type Exchange, modelIn, type ProxyDeps, type Relayed } from "./exchange.js";
import type { Opened } from "./open-exchange.js";
import { repeatOf } from "./repeat.js";
import { reviewProposal } from "./review.js";
import { startTrip } from "./trip.js";

/** Asks the model, and passes on what the checkpoint lets through of its reply. */
export async function converse(
  deps: ProxyDeps,
  protocol: Protocol,
  exchange: Exchange,
  opened: Opened,
): Promise<Relayed> {
  const { caller, project, body, query, headers, signal } = exchange;
  const { context, record, previous } = opened;
  const { run } = record;
  const request = { ...body, ...protocol.changesTo?.(body) };
  const json = writeJson(request);
  const need = {
    api: protocol.name,
    model: modelIn(body),
    tokens: tokensIn(json),
    tools: Array.isArray(body.tools) && body.tools.length > 0,
    heldBy: previous?.route,
  };
  const trip = await startTrip(deps, exchange, record, need);
  const repeat = await repeatOf(deps, context, [
    protocol.name,
    query,
    headers["anthropic-beta"],
    json,
  ]);

  let holds: string[] = [];
  const review: Review = async (proposal) => {
    const { reviewed, calls, held, ...happened } = await reviewProposal(deps, opened, proposal);
    const ending = repeat.earlier
      ? { outcome: "reused" as const, route: repeat.earlier.route, madeIn: repeat.earlier.madeIn }
      : { outcome: "answered" as const, usage: proposal.usage };
    await trip.end(
      { ...ending, calls, replyId: protocol.continuing?.isKept(body) ? proposal.id : undefined },
      happened,
      async (tx) => {
        for (const hold of held)
          await deps.onHeld?.(tx, {
            ...hold,
            project,
            run,
            endUser: caller.onBehalfOf?.endUser,
            conversation: exchange.conversation,
          });
      },
    );
    await repeat.keep(proposal);
    holds = held.map(({ id }) => id);
    return reviewed;
  };

  async function* relay(texts: AsyncIterable<string>): AsyncIterable<Sent> {
    try {
      for await (const event of protocol.stream(readEvents(texts), review, body)) {
        trip.countToken();
        yield event;
      }
    } catch (error) {
      if (signal.aborted && !(signal.reason instanceof Fault)) return;
      const isSayable = error instanceof Fault && error.kind !== "internal";
      yield isSayable
        ? protocol.streamError(error.code, error.message)
        : protocol.streamError("internal_error", "See the gateway's log.");
      if (!isSayable) throw error;
    } finally {
      await trip.giveUp();
    }
  }

  async function pass(texts: AsyncIterable<string>): Promise<Relayed> {
    if (body.stream === true) return { status: 200, run, events: relay(texts) };
    const reply = await protocol.whole(readJson(await text(texts)) ?? {}, review);
    return { status: 200, run, holds, text: writeJson(reply) };
  }

  try {
    if (repeat.earlier) return await pass(repeat.earlier.body);
    const answer = await trip.send((provider) => {
      const model = modelAt(provider, need);
      return {
        path: protocol.path + query,
        body: model === need.model ? json : writeJson({ ...request, model }),
        headers,
        signal,
      };
    });
    if (answer.status < 300)
      return { ...(await pass(repeat.copying(answer))), headers: answer.headers };
    await trip.giveUp();
    return { ...(await asItIs(answer)), run };
  } catch (error) {
    await trip.giveUp();
    throw error;
  }
}
