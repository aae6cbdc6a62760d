import { randomUUID } from "node:crypto";
import type { ToolCall } from "@keelson/core-contracts";
import {
  inferenceFault,
  isCutOff,
  type Json,
  readJson,
  readOpenAiUsage,
  writeJson,
} from "@keelson/inference";
import { z } from "zod";
import { requireRequestShape, requireShape } from "./check-shape.js";
import {
  createTruncatedFault,
  extractText,
  listHosted,
  listTools,
  type Protocol,
  parseSpeakerRole,
  type ReplyReviewer,
  readEventData,
  type ServerSentEvent,
  type StreamMeter,
  toEvent,
  toFreeTextArguments,
  type WireTurn,
} from "./protocol.js";
import { appendText } from "./reply-text.js";

const text = z.string().nullish();
const WireCall = z.looseObject({
  id: text,
  index: z.int().nullish(),
  function: z.looseObject({ name: text, arguments: z.unknown().optional() }).nullish(),
  custom: z.looseObject({ name: text, input: text }).nullish(),
});
type WireCall = z.input<typeof WireCall>;

const Message = z.looseObject({
  content: z.unknown().optional(),
  tool_calls: z.array(WireCall).nullish(),
  function_call: z.null("is not supported").optional(),
});
const Request = z.looseObject({
  messages: z.array(Message.extend({ role: z.string(), tool_call_id: text })),
  functions: z.null("cannot be judged. Use tools").optional(),
  n: z.literal(1).nullish(),
});

const Choice = z.looseObject({
  finish_reason: text,
  message: Message.optional(),
  delta: Message.nullish(),
});
const Reply = z.looseObject({ id: text, choices: z.array(Choice).max(1).nullish() });

const CompleteReply = Reply.extend({ choices: z.tuple([Choice.extend({ message: Message })]) });

/** Local servers may leave the id out or repeat it, or give the arguments as an object. */
function toToolCall({ id, function: called, custom }: WireCall): ToolCall {
  const args = custom ? toFreeTextArguments(custom.input) : toArgumentsText(called?.arguments);
  return {
    id: id || `call_${randomUUID().replaceAll("-", "")}`,
    name: (custom ?? called)?.name ?? "",
    arguments: args,
  };
}

function toWireCall(
  { index: _, function: called, custom, ...rest }: WireCall,
  { id, name, arguments: args }: ToolCall,
) {
  return custom
    ? { ...rest, id, type: "custom", custom }
    : { ...rest, id, type: "function", function: { ...called, name, arguments: args } };
}

async function reviewMessage(
  review: ReplyReviewer,
  reply: {
    id?: string | null;
    text: string;
    calls: WireCall[];
    finish?: string | null;
    usage?: unknown;
    service_tier?: unknown;
    model?: unknown;
    annotations: unknown;
  },
) {
  const { finish } = reply;
  const cutOff = isCutOff(finish);
  const ids = reply.calls.map(({ id }) => id);
  const { calls, notice, extra } = await review({
    id: reply.id ?? undefined,
    text: reply.text,
    calls: reply.calls.map((call, at) =>
      toToolCall(ids.indexOf(call.id) < at ? { ...call, id: undefined } : call),
    ),
    cutOff,
    usage: readOpenAiUsage(reply),
    model: reply.model,
    hosted: listHosted([{ type: "text", text: "", annotations: reply.annotations }]),
  });
  const kept = reply.calls.flatMap((call, at) => (calls[at] ? [toWireCall(call, calls[at])] : []));
  return {
    kept,
    notice,
    extra,
    finish_reason:
      cutOff || reply.calls.length === 0
        ? (finish ?? "stop")
        : kept.length > 0
          ? "tool_calls"
          : "stop",
  };
}

const toArgumentsText = (given: unknown) =>
  typeof given === "string" ? given : given ? writeJson(given) : "";

/**
 * Merges a streamed piece into its call. Some servers give no index, or the same index to every call,
 * and then a piece with a name starts the next call.
 */
function mergeCallDelta(calls: WireCall[], piece: WireCall): void {
  const call = calls.findLast(({ index }) => (piece.index ?? index) === index);
  const isNamed = Boolean((piece.function ?? piece.custom)?.name);
  const isNext =
    isNamed &&
    (piece.id
      ? call?.id && call.id !== piece.id
      : typeof piece.index !== "number" && readJson(toArgumentsText(call?.function?.arguments)));
  if (!call || isNext) return void calls.push(piece);
  const { function: called, custom } = piece;
  call.id ||= piece.id;
  if (called)
    call.function = {
      name: call.function?.name || called.name,
      arguments: toArgumentsText(call.function?.arguments) + toArgumentsText(called.arguments),
    };
  if (custom)
    call.custom = {
      name: call.custom?.name || custom.name,
      input: `${call.custom?.input ?? ""}${custom.input ?? ""}`,
    };
}

async function* filterStream(
  events: AsyncIterable<ServerSentEvent>,
  review: ReplyReviewer,
  request: Json,
  meter?: StreamMeter,
): AsyncIterable<ServerSentEvent> {
  const calls: WireCall[] = [];
  const seen: {
    text: string;
    annotations: unknown[];
    finish?: string | null;
    usage?: unknown;
    last: z.input<typeof Reply>;
  } = { text: "", annotations: [], last: {} };
  let trailing: Json | undefined;
  let hasRole = false;

  for await (const event of events) {
    if (event.data.trim() === "[DONE]") {
      const { choices: _, usage: __, ...envelope } = seen.last;
      const { kept, notice, extra, finish_reason } = await reviewMessage(review, {
        ...envelope,
        ...seen,
        calls,
      });
      const tool_calls =
        kept.length > 0 ? kept.map((call, index) => ({ index, ...call })) : undefined;
      const delta = { role: hasRole ? undefined : "assistant", content: notice, tool_calls };
      if (!hasRole || notice || tool_calls)
        yield toEvent({ ...envelope, choices: [{ index: 0, delta, finish_reason: null }] });
      yield toEvent({ ...envelope, choices: [{ index: 0, delta: {}, finish_reason }], ...extra });
      if (trailing && (request.stream_options as Json | undefined)?.include_usage)
        yield toEvent(trailing);
      return yield event;
    }

    const chunk = requireShape(Reply, readEventData(event));
    const [choice] = chunk.choices ?? [];
    const error = chunk.error ?? choice?.error;
    if (error)
      throw inferenceFault(
        "model_refused",
        `The provider failed in mid-stream: ${writeJson(error).slice(0, 500)}`,
      );
    const usage = chunk.usage ?? choice?.usage;
    if (usage) trailing = { ...chunk, choices: [], usage };
    seen.usage = usage ?? seen.usage;
    const { content, reasoning, reasoning_content, tool_calls: pieces } = choice?.delta ?? {};
    const written = (pieces ?? []).map((one) => one.function?.arguments ?? one.custom?.input);
    for (const one of [content, reasoning ?? reasoning_content, ...written]) meter?.count(one);
    if (usage) meter?.report(readOpenAiUsage({ ...chunk, usage }));
    if (!choice) continue;

    seen.last = chunk;
    seen.finish = choice.finish_reason || seen.finish;
    const { tool_calls, ...delta } = choice.delta ?? {};
    for (const piece of tool_calls ?? []) mergeCallDelta(calls, piece);
    seen.text = appendText(seen.text, extractText(delta.content));
    const { role: _, ...said } = delta;
    if (choice.finish_reason || tool_calls?.length || Object.values(said).some(Boolean))
      meter?.advance();
    if (Array.isArray(delta.annotations)) seen.annotations.push(...delta.annotations);
    if (!Object.values(delta).some(Boolean)) continue;
    yield toEvent({
      ...chunk,
      usage: undefined,
      choices: [
        {
          ...choice,
          message: undefined,
          delta: hasRole ? delta : { role: "assistant", ...delta },
          finish_reason: null,
        },
      ],
    });
    hasRole = true;
  }
  throw createTruncatedFault();
}

/** OpenAI's Chat Completions. */
export const chat: Protocol = {
  name: "chat",
  path: "chat/completions",
  filterStream,

  readTurns(request) {
    requireRequestShape(Request, request);
    return (request as z.input<typeof Request>).messages.map((message): WireTurn => {
      const { role, content, name, tool_calls, tool_call_id } = message;
      if (role === "assistant")
        return {
          kind: role,
          content: [{ type: "text", text: extractText(content), annotations: message.annotations }],
          calls: (tool_calls ?? []).map((call) => ({ ...toToolCall(call), id: call.id ?? "" })),
        };
      const speaker = typeof name === "string" && name !== "" ? name : undefined;
      if (role !== "tool") return { kind: parseSpeakerRole(role), content, speaker };
      const replace = (value: unknown) => void Object.assign(message, { content: value });
      return {
        kind: "result",
        callId: tool_call_id ?? "",
        value: content ?? "",
        isError: false,
        replace,
      };
    });
  },

  addContext(request, text) {
    const last = (request as z.input<typeof Request>).messages.findLast(
      ({ role }) => role === "user",
    );
    if (last)
      last.content = Array.isArray(last.content)
        ? [...last.content, { type: "text", text }]
        : `${extractText(last.content)}\n\n${text}`;
  },

  // A stream reports its usage only if the request asks for it.
  buildOverrides: ({ stream, stream_options }) =>
    stream === true ? { stream_options: { ...(stream_options as Json), include_usage: true } } : {},

  async filterReply(given, review) {
    const reply = requireShape(CompleteReply, given);
    const [choice] = reply.choices;
    const { tool_calls, ...message } = choice.message;
    const text = extractText(message.content);
    const { kept, notice, extra, finish_reason } = await reviewMessage(review, {
      ...reply,
      text,
      calls: tool_calls ?? [],
      finish: choice.finish_reason,
      annotations: message.annotations,
    });
    const changed = {
      ...message,
      ...(notice && { content: text + notice }),
      ...(kept.length > 0 && { tool_calls: kept }),
    };
    return { ...reply, choices: [{ ...choice, message: changed, finish_reason }], ...extra };
  },

  buildReply(calls, request, { id, created }) {
    const wires = calls.map((call) => {
      const { name } = call;
      const isCustom = listTools(request).some(
        (tool) => (tool?.custom as Json | undefined)?.name === name,
      );
      return toWireCall(
        isCustom ? { custom: { name, input: `${readJson(call.arguments)?.input}` } } : {},
        call,
      );
    });
    const message = { role: "assistant", content: null, tool_calls: wires };
    const envelope = { id, model: request.model, created };
    const chunk = (delta: Json, finish_reason: string | null) =>
      toEvent({
        ...envelope,
        object: "chat.completion.chunk",
        choices: [{ index: 0, delta, finish_reason }],
      });
    return {
      whole: {
        ...envelope,
        object: "chat.completion",
        choices: [{ index: 0, message, finish_reason: "tool_calls" }],
        usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
      },
      events: [
        chunk({ ...message, tool_calls: wires.map((wire, index) => ({ index, ...wire })) }, null),
        chunk({}, "tool_calls"),
        { data: "[DONE]" },
      ],
    };
  },

  buildErrorEvent: (code, message) => toEvent({ error: { type: "api_error", code, message } }),
};
