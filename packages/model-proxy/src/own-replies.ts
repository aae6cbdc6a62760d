import type { ToolCall } from "@keelson/core-contracts";
import { FULL_GRANT, getErrorCode } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { estimateRequestTokens, writeJson } from "@keelson/inference";
import type { RunTurn } from "@keelson/runs";
import {
  MacroFollowed,
  ModelAnswered,
  proposeMacroTurn,
  toCallAnswer,
  toStepResult,
} from "@keelson/runs";
import type { Exchange, ReviewedReply } from "./exchange.js";
import type { ProposedReply } from "./protocols/protocol.js";
import { extractText } from "./protocols/protocol.js";
import { readToolChoices } from "./protocols/tool-choices.js";
import { recordEnding } from "./record-request.js";
import type { ModelProxyDeps, ProxyResponse } from "./request.js";
import { readModelName } from "./request.js";

/* The two kinds of reply that no provider gives: a call that a person has approved, and a macro's next calls. */

/** How many of a run's replies are searched for those that made and redeemed a held call. */
const REPLIES_SEARCHED = 200;

/**
 * Answers with a call that a person has approved, as the model would have. A client's loop sends
 * the same headers at each step, so an approval that the conversation has gone past is left alone.
 * An identical retry gets the approved calls of its first try again, whether or not it names them.
 */
export async function answerWithApprovedCall(
  deps: ModelProxyDeps,
  exchange: Exchange,
): Promise<ProxyResponse | undefined> {
  const { protocol, request, recorder, conversation, namer, previous, results } = exchange;
  const { body, approvals = [] } = request;
  const retried = await conversation.listRetriedHolds();
  if (approvals.length + retried.length === 0) return undefined;

  const replies = await listReplies(deps, recorder.run.id);
  const findCalls = (hold: string, wasSent: boolean) =>
    replies.flatMap((reply) => {
      const call = reply.calls.find((one) => one.hold === hold && one.removed !== wasSent);
      return call ? { reply, call } : [];
    });
  const isPast = (hold: string) =>
    !retried.some(({ id }) => id === hold) &&
    findCalls(hold, true).some(
      ({ reply, call }) =>
        reply.version <= (previous?.version ?? 0) || results.some((one) => one.call.id === call.id),
    );
  const named = approvals.find((one) => !isPast(one));

  // A provider that keeps the conversation knows a call by the id and the reply in which it made it.
  const isKept = protocol.continuing?.isKept(body) === true;
  const findMade = (hold: string) =>
    isKept ? (findCalls(hold, true)[0] ?? findCalls(hold, false)[0]) : undefined;

  const given: { hold: string; call: ToolCall }[] = [];
  if (named !== undefined)
    given.push({ hold: named, call: await conversation.redeem(named, findMade(named)?.call.id) });
  else
    for (const { id: hold, handover } of retried) {
      if (isKept && findMade(hold)?.call.id !== handover?.callId) continue;
      // The client asked for no approval, so one that has lapsed leaves the request to the model.
      const call = await conversation
        .redeem(hold)
        .catch((error) => (getErrorCode(error) === "hold_closed" ? null : Promise.reject(error)));
      if (call) given.push({ hold, call });
    }
  if (!given[0]) return undefined;

  const calls = given.map(({ call }) => call);
  const made = findMade(given[0].hold)?.reply;
  const madeIn = made && (made.madeIn ?? made.replyId);
  const beside = (madeIn && previous?.madeIn === madeIn ? previous : made)?.calls ?? [];
  const id = deps.ids("reply");
  const ending = { api: protocol.name, model: readModelName(body), outcome: "redeemed" } as const;
  await recordEnding(
    deps,
    exchange,
    { ...ending, ...(made && { route: made.route, replyId: id, madeIn }) },
    {
      sent: { text: "", calls },
      verdicts: calls.map(() => "allow"),
      held: [],
      calls: [
        ...beside.filter((other) => !calls.some(({ id }) => id === other.id)),
        ...given.map(({ hold, call }) => {
          return { id: call.id, name: call.name, key: namer.nameCall(call), removed: false, hold };
        }),
      ],
    },
  );
  return replyWithCalls(deps, exchange, calls, id);
}

async function listReplies({ database, journal }: ModelProxyDeps, stream: string) {
  const latest = {
    stream,
    types: [ModelAnswered.type],
    order: "newest",
    limit: REPLIES_SEARCHED,
  } as const;
  const { items } = await journal.query(database, FULL_GRANT, latest);
  return items.flatMap((event) => {
    const reply = payloadOf(ModelAnswered, event);
    return reply ? { ...reply, version: event.version } : [];
  });
}

/** Answers with a promoted macro's next calls, where the provider that would be asked has opted in. */
export async function answerWithMacro(
  deps: ModelProxyDeps,
  exchange: Exchange,
  review: (proposal: ProposedReply) => Promise<ReviewedReply>,
): Promise<ProxyResponse | undefined> {
  const { providers, promoted } = deps;
  const { protocol, request, recorder, conversation, sensitivity, previous, turns } = exchange;
  const { body } = request;
  const last = turns.findLast((turn) => turn.kind !== "user" || extractText(turn.content).trim());
  // A provider that keeps the conversation would never hear of the turn.
  const isStateless = !previous && !protocol.continuing?.isKept(body);
  if (!isStateless || last?.kind !== "result" || !providers.routes.some(({ macros }) => macros))
    return undefined;

  const need = {
    api: protocol.name,
    model: readModelName(body),
    tokens: estimateRequestTokens(writeJson(body)),
    tools: true,
  };
  const order = await promoted?.findRouteOrder(recorder.run, "providers");
  const [first] = (await providers.plan({ ...need, order, sensitivity })).routes;
  if (!providers.routes.some(({ name, macros }) => name === first && macros)) return undefined;

  const { names: offered, atOnce } = readToolChoices(body);
  const situation = {
    offered,
    listTurns: () => toRunTurns(exchange),
    predict: conversation.predict,
  };
  const turn = await proposeMacroTurn(deps, recorder.run, situation);
  if (!turn) return undefined;

  const reply = await review({ text: "", calls: turn.calls.slice(0, atOnce), cutOff: false });
  const { calls } = reply.sent;
  // A rate limit can stop a call that was predicted to pass.
  if (calls.length === 0) return undefined;
  await recorder.recordEvent(
    MacroFollowed,
    { macro: turn.macro, name: turn.name, calls: calls.length },
    { origin: "agent" },
  );
  await recordEnding(
    deps,
    exchange,
    { api: protocol.name, model: need.model, outcome: "macro" },
    { ...reply, held: [] },
  );
  return replyWithCalls(deps, exchange, calls, deps.ids("reply"));
}

/** The request's history as a macro reads it, with each result as it was admitted. */
function toRunTurns({ turns: wire, results }: Exchange): RunTurn[] {
  const answers = new Map(
    results.map(({ call, output }) => [call, toCallAnswer(toStepResult(output))]),
  );
  const turns: RunTurn[] = [];
  let hasResult = false;
  for (const turn of wire) {
    const [last, text] = [turns.at(-1), turn.kind === "result" ? "" : extractText(turn.content)];
    if (turn.kind === "user" && text.trim()) turns.push({ kind: "user", text, origin: "external" });
    hasResult ||= turn.kind === "result";
    if (turn.kind !== "assistant") continue;
    const calls = turn.calls.map((call) => ({ ...call, answer: answers.get(call) }));
    // Some protocols give each call of one reply as an item of its own.
    if (last?.kind === "model" && !hasResult) last.calls.push(...calls);
    else turns.push({ kind: "model", text, calls });
    hasResult = false;
  }
  return turns;
}

function replyWithCalls(
  { now }: ModelProxyDeps,
  { protocol, request, recorder }: Exchange,
  calls: readonly ToolCall[],
  id: string,
): ProxyResponse {
  const { whole, events } = protocol.buildReply(calls, request.body, {
    id,
    created: Math.floor(now() / 1000),
  });
  return {
    status: 200,
    run: recorder.run.id,
    ...(request.body.stream === true ? { events } : { text: writeJson(whole) }),
  };
}
