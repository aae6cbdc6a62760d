import { text } from "node:stream/consumers";
import type { ToolCall } from "@keelson/core-contracts";
import { Fault, highestSensitivity } from "@keelson/core-contracts";
import { estimateRequestTokens, readJson, resolveModel, writeJson } from "@keelson/inference";
import type { Judgement } from "@keelson/safety";
import { openHistory } from "./admit-history.js";
import type { Exchange, ReviewedReply } from "./exchange.js";
import { digestAttempt } from "./identity/history-trail.js";
import { identifyRun } from "./identity/identify-run.js";
import { createNamer } from "./namer.js";
import { normaliseArguments } from "./normalise-arguments.js";
import { answerWithApprovedCall, answerWithMacro } from "./own-replies.js";
import { continueFromReply, findPreviousReply } from "./previous-reply.js";
import type {
  ProposedReply,
  Protocol,
  ReplyReviewer,
  ServerSentEvent,
} from "./protocols/protocol.js";
import { readEvents } from "./protocols/read-events.js";
import { appendText } from "./protocols/reply-text.js";
import { recallMemories } from "./recall-memories.js";
import { openReceipts } from "./receipts/receipts.js";
import { openRecorder } from "./record-request.js";
import { createReferenceGuard, type ReferenceGuard } from "./references/guard-references.js";
import { mayHoldReference } from "./references/list-references.js";
import { findDelegatedTurns } from "./relayed-prompts.js";
import { rememberChat } from "./remember-chat.js";
import type { ModelProxyDeps, ProxyRequest, ProxyResponse } from "./request.js";
import { passThrough, readModelName } from "./request.js";
import { lookUpResponseCache } from "./response-cache.js";
import { startUpstreamRequest } from "./upstream-request.js";

/* One request through the gateway, from top to bottom. */

interface GuardedExchange extends Exchange {
  readonly references: ReferenceGuard;
}

/** Answers a client's request to its model, and passes on what the checkpoint lets through of the reply. */
export async function proxyRequest(
  deps: ModelProxyDeps,
  protocol: Protocol,
  request: ProxyRequest,
): Promise<ProxyResponse> {
  const exchange = await openExchange(deps, protocol, request);
  exchange.recorder.commitSoon();
  const review = (proposal: ProposedReply) => reviewReply(deps, exchange, proposal);
  return (
    (await answerWithApprovedCall(deps, exchange)) ??
    (await answerWithMacro(deps, exchange, review)) ??
    askProvider(deps, exchange)
  );
}

/** All that comes before the model is asked: finds the run, admits the history's results in place, and adds memory. */
export async function openExchange(
  deps: ModelProxyDeps,
  protocol: Protocol,
  given: ProxyRequest,
  { isDryRun = false } = {},
): Promise<GuardedExchange> {
  const keepsText = !isDryRun && deps.settings?.journal !== "metadata";
  const { project, body, secret, signal } = given;
  const turns = protocol.readTurns(body);
  const previous = await findPreviousReply(deps, protocol, given);
  const identity = await identifyRun(deps, given, turns, previous);
  const { run, caller } = identity;
  const request = { ...given, caller };

  const known = highestSensitivity(
    identity.sensitivity,
    request.sensitivity ?? "internal",
    previous?.sensitivity ?? "internal",
  );
  const delegated = await findDelegatedTurns(deps, request, turns);
  if (!isDryRun)
    await rememberChat(deps, request, {
      identity,
      turns,
      delegated,
      sensitivity: known,
      previous: previous?.id,
    });
  const recall = await recallMemories(deps, protocol, request, turns, known);
  const sensitivity = highestSensitivity(
    known,
    ...(recall?.memories ?? []).flatMap((one) => one.sensitivity ?? []),
  );

  const namer = createNamer({
    secret,
    run: run.id,
    turns,
    notices: Object.values(readNotices(deps)),
  });
  const receipts = previous
    ? undefined
    : await openReceipts(deps, identity, { secret, turns: turns.length });
  const recorder = await openRecorder(deps, identity, {
    sensitivity,
    keepsText,
    namer,
    receipts,
    after: previous?.version,
  });
  const references = createReferenceGuard(deps, { request, identity, sensitivity, recorder });
  await references.admitRequest({ claims: !isDryRun });
  const history = openHistory({ recorder, namer, receipts, keepsText });
  const conversation = deps.checkpoint.openConversation(
    {
      ...deps.surroundings?.(),
      caller: { ...caller, speaksAs: caller.chatsAs ?? caller.speaksAs },
      project,
      run: run.id,
      conversation: identity.conversation,
      attempt: digestAttempt(request, turns, previous?.id),
      sensitivity,
      signal,
    },
    { transcript: history.transcript, seen: [], continuesRun: previous !== undefined },
  );
  // The provider has the earlier results and the journal has not, so any value may have come from them.
  if (previous && !keepsText)
    conversation.note({ kind: "system", text: "", origin: "external", isIncomplete: true });
  const results = await history.admit(conversation, {
    turns,
    policy: deps.checkpoint.policy(),
    delegated,
    earlier: previous?.made ?? [],
  });

  if (recall) {
    for (const memory of recall.memories) conversation.note(memory);
    await recorder.recordRecall(recall.key, recall.hits);
    protocol.addContext(body, recall.text);
  }
  if (previous) continueFromReply(protocol, body, previous, turns);
  return {
    protocol,
    request,
    identity,
    sensitivity,
    recorder,
    conversation,
    namer,
    receipts,
    previous,
    turns,
    results,
    references,
  };
}

/** Sends the request on, unless its reply is cached, and reviews the reply before the client sees any call of it. */
async function askProvider(
  deps: ModelProxyDeps,
  exchange: GuardedExchange,
): Promise<ProxyResponse> {
  const { protocol, request, recorder, previous, references } = exchange;
  const { body, query = "", headers = {}, signal } = request;
  const run = recorder.run.id;
  const outgoing = { ...body, ...protocol.buildOverrides?.(body) };
  const json = writeJson(outgoing);
  const need = {
    api: protocol.name,
    model: readModelName(body),
    tokens: estimateRequestTokens(json),
    tools: Array.isArray(body.tools) && body.tools.length > 0,
    heldBy: previous?.route,
  };
  const upstream = await startUpstreamRequest(deps, exchange, need, references.draftItems);
  const cache = await lookUpResponseCache(deps, exchange, [
    protocol.name,
    query,
    headers["anthropic-beta"],
    json,
  ]);
  let holds: string[] = [];

  const review: ReplyReviewer = async (proposal) => {
    upstream.meter.report(proposal.usage);
    const reply = await reviewReply(deps, exchange, proposal);
    const ending = cache.hit
      ? { outcome: "reused" as const, route: cache.hit.route, madeIn: cache.hit.madeIn }
      : {
          outcome: "answered" as const,
          usage: proposal.usage,
          responseModel: readModelName(proposal),
        };
    const replyId = protocol.continuing?.isKept(body) ? proposal.id : undefined;
    await upstream.finish({ ...ending, replyId }, reply);
    await cache.keep(proposal);
    holds = reply.held.map(({ id }) => id);
    return reply.reviewed;
  };

  async function* readNotedEvents(texts: AsyncIterable<string>) {
    for await (const event of readEvents(texts)) {
      const json = mayHoldReference(event.data) ? readJson(event.data) : undefined;
      if (json) await references.noteReply(json);
      yield json ? { ...event, json } : event;
    }
  }

  async function* relayStream(texts: AsyncIterable<string>): AsyncIterable<ServerSentEvent> {
    try {
      yield* protocol.filterStream(readNotedEvents(texts), review, body, upstream.meter);
    } catch (error) {
      if (signal.aborted && !(signal.reason instanceof Fault)) return;
      const isClientSafe = error instanceof Fault && error.kind !== "internal";
      yield isClientSafe
        ? protocol.buildErrorEvent(error.code, error.message)
        : protocol.buildErrorEvent("internal_error", "See the gateway's log.");
      if (!isClientSafe) throw error;
    } finally {
      await upstream.abort();
    }
  }

  async function relay(texts: AsyncIterable<string>): Promise<ProxyResponse> {
    if (body.stream === true) return { status: 200, run, events: relayStream(texts) };
    const given = readJson(await text(texts)) ?? {};
    await references.noteReply(given);
    const reply = await protocol.filterReply(given, review);
    return { status: 200, run, holds, text: writeJson(reply) };
  }

  try {
    if (cache.hit) return await relay(cache.hit.body);
    const answer = await upstream.send((provider) => {
      const model = resolveModel(provider, need);
      const sent = model === need.model ? json : writeJson({ ...outgoing, model });
      return { path: protocol.path + query, body: sent, headers, signal };
    });
    if (answer.status < 300)
      return { ...(await relay(cache.copy(answer))), headers: answer.headers };
    await upstream.abort();
    return { ...(await passThrough(answer)), run };
  } catch (error) {
    await upstream.abort();
    throw error;
  }
}

/** Judges a reply's calls in turn, and says what the client is to get. */
async function reviewReply(
  deps: ModelProxyDeps,
  { conversation, namer, results }: Exchange,
  { text: whole, calls, cutOff, itemId, hosted = [] }: ProposedReply,
): Promise<ReviewedReply> {
  const text = appendText("", whole);
  // What the provider's own tools fetched in this same turn has been read by the time of the calls.
  await conversation.hear("assistant", [{ type: "text", text }, ...hosted]);

  const judged: (Judgement & { call: ToolCall })[] = [];
  for (const call of cutOff ? [] : calls.map(normaliseArguments))
    judged.push({ call, ...(await conversation.judge(call)) });

  const kept = judged.map(({ call, proceeds }) => (proceeds ? call : undefined));
  const stopped = judged.filter(({ proceeds }) => !proceeds);
  const held = stopped.flatMap(({ call, verdict, hold }) =>
    verdict.verdict === "ask" && hold ? { id: hold, tool: call.name } : [],
  );
  const denied = stopped.flatMap(({ verdict }) =>
    verdict.verdict === "deny" ? verdict.reason : [],
  );

  const words = readNotices(deps)[held.length > 0 ? "held" : "denied"];
  const notice =
    stopped.length > 0 && !kept.some(Boolean) ? `${text && "\n\n"}${words}` : undefined;
  if (notice && !text.trim()) await conversation.hear("assistant", notice);

  const withheld = results.flatMap(({ output }) => output.handle ?? []);
  const told = { run: conversation.context.run, holds: held.map(({ id }) => id), denied, withheld };
  return {
    held,
    reviewed: {
      calls: kept,
      notice,
      extra: stopped.length + withheld.length > 0 ? { keelson: told } : undefined,
    },
    sent: { text: text + (notice ?? ""), calls: kept.flatMap((call) => call ?? []), itemId },
    verdicts: judged.map(({ verdict }) => verdict.verdict),
    calls: calls.map(({ id, name }, at) => {
      const call = kept[at];
      return {
        id,
        name,
        key: call ? namer.nameCall(call) : deps.ids("call"),
        removed: !call,
        hold: judged[at]?.hold,
      };
    }),
  };
}

const readNotices = ({ settings }: ModelProxyDeps) => ({
  denied: settings?.deniedText ?? "I can't do that.",
  held: settings?.heldText ?? "That needs a person's approval first.",
});
