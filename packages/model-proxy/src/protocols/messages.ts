import type { ToolCall } from "@keelson/core-contracts";
import {
  AnthropicBlock,
  AnthropicReply,
  isAnthropicCutOff,
  type Json,
  readAnthropicCall,
  readAnthropicReply,
  readAnthropicUsage,
  readJson,
} from "@keelson/inference";
import { z } from "zod";
import { requireRequestShape, requireShape } from "./check-shape.js";
import {
  createTruncatedFault,
  createUnreadableFault,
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
  type WireTurn,
} from "./protocol.js";
import { appendText } from "./reply-text.js";

const text = z.string().optional();
const Request = z.looseObject({
  thread: z.looseObject({ previous_message_id: text }).nullish(),
  messages: z.array(
    z.looseObject({
      role: z.string(),
      content: z.union([z.string(), z.array(AnthropicBlock)], "must be text, or a list of blocks"),
    }),
  ),
});

const Event = z.looseObject({
  type: z.string(),
  index: z.int().optional(),
  message: AnthropicReply.partial().optional(),
  content_block: AnthropicBlock.optional(),
  usage: AnthropicReply.shape.usage,
  delta: z.looseObject({ text, partial_json: text, stop_reason: z.string().nullish() }).optional(),
});
type Event = z.input<typeof Event>;

const toBlocks = (content: string | AnthropicBlock[]): AnthropicBlock[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const isCall = ({ type }: AnthropicBlock) => type === "tool_use";
const toStopReason = (reason: string | null | undefined, kept: readonly unknown[]) =>
  kept.some(Boolean) && !isAnthropicCutOff(reason)
    ? "tool_use"
    : reason === "tool_use"
      ? "end_turn"
      : reason;

const buildBlockEvents = (index: number, content_block: Json, delta: Json) =>
  [
    { type: "content_block_start", index, content_block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ].map(toEvent);
const buildCallEvents = (index: number, block: Json, call: ToolCall) =>
  buildBlockEvents(
    index,
    { ...block, input: {} },
    { type: "input_json_delta", partial_json: call.arguments },
  );

/** Splits a call's name into a block's fields, if it names a member of a toolset that the request offers. */
function splitToolsetName({ name }: ToolCall, request: Json) {
  const [, toolset, member] = /^([^.]+)\.(.+)/s.exec(name) ?? [];
  const isOffered = listTools(request).some((tool) =>
    String(tool?.type).startsWith(`${toolset}_toolset`),
  );
  return member && isOffered ? { toolset_name: toolset, name: member } : { name };
}

const INPUT_COUNTS = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];

/** Counts are cumulative, so a later one replaces an earlier. Some servers fill in zeros for input that they told at the start. */
function mergeUsage(earlier: Json, later: Json): Json {
  const tellsInput = INPUT_COUNTS.some((name) => later[name]);
  const told = Object.entries(later).filter(
    ([name, value]) => value !== null && (tellsInput || !INPUT_COUNTS.includes(name)),
  );
  return { ...earlier, ...Object.fromEntries(told) };
}

async function* filterStream(
  events: AsyncIterable<ServerSentEvent>,
  review: ReplyReviewer,
  _: Json,
  meter?: StreamMeter,
): AsyncIterable<ServerSentEvent> {
  const calls = new Map<number | undefined, { block: AnthropicBlock; json: string }>();
  /** Every event from the first call on is held back, so that blocks keep their order. */
  const waiting: Event[] = [];
  const spoken: { text: string; index?: number } = { text: "" };
  /** Each block as it started, plus its later citations. A hosted tool's result is complete from the start. */
  const begun = new Map<number | undefined, AnthropicBlock>();
  let reply: NonNullable<Event["message"]> = {};
  let closing: Event = { type: "message_delta" };
  let usage: Json = {};
  let blocks = 0;

  for await (const raw of events) {
    const event = requireShape(Event, readEventData(raw));
    const { type, index, content_block: block, delta } = event;
    meter?.count(delta?.text ?? delta?.partial_json ?? delta?.thinking);
    if (type !== "ping") meter?.advance();
    const told = event.message?.usage ?? event.usage;
    if (told) {
      usage = mergeUsage(usage, told);
      meter?.report(readAnthropicUsage(usage));
    }
    if (type === "error") return yield toEvent(event);
    if (type === "message_start") {
      reply = event.message ?? {};
      yield toEvent({ ...event, message: { ...reply, content: [] } });
      continue;
    }
    if (type === "message_delta") {
      closing = event;
      continue;
    }

    if (type === "message_stop") {
      const reason = closing.delta?.stop_reason;
      const proposed = [...calls.values()].map(({ block, json }) => readAnthropicCall(block, json));
      const {
        calls: kept,
        notice,
        extra,
      } = await review({
        id: reply.id,
        text: spoken.text,
        calls: proposed,
        cutOff: isAnthropicCutOff(reason),
        usage: readAnthropicUsage(usage),
        model: reply.model,
        hosted: listHosted([...begun.values()]),
      });

      const places = new Map<number | undefined, number>();
      for (const held of waiting) {
        const call = kept[[...calls.keys()].indexOf(held.index)];
        if (held.content_block && (call || !calls.has(held.index)))
          places.set(held.index, blocks++);
        if (call && held.content_block)
          yield* buildCallEvents(blocks - 1, held.content_block, call);
        if (!calls.has(held.index))
          yield toEvent({ ...held, index: places.get(held.index) ?? held.index });
      }
      if (notice)
        yield* buildBlockEvents(
          blocks,
          { type: "text", text: "" },
          { type: "text_delta", text: notice },
        );
      yield toEvent({
        ...closing,
        delta: { ...closing.delta, stop_reason: toStopReason(reason, kept) },
        ...extra,
      });
      return yield toEvent(event);
    }

    if (
      (block || delta) &&
      (index === undefined || (block && waiting.some((held) => held.index === index)))
    )
      throw createUnreadableFault("Each content block needs an index of its own.");
    if (block && isCall(block)) calls.set(index, { block, json: "" });
    if (block)
      begun.set(index, {
        ...block,
        ...(Array.isArray(block.citations) && { citations: [...block.citations] }),
      });
    const cited = delta?.citation ? begun.get(index) : undefined;
    if (Array.isArray(cited?.citations)) cited.citations.push(delta?.citation);
    else if (cited) cited.citations = [delta?.citation];
    const call = calls.get(index);
    if (call) call.json += delta?.partial_json ?? "";
    const said = block?.text || delta?.text;
    if (said) {
      const gap = spoken.text && spoken.index !== index ? "\n" : "";
      Object.assign(spoken, { index, text: appendText(spoken.text, gap + said) });
    }
    // A call's events are built again from its start and its arguments.
    if (call && !block) continue;

    if (calls.size > 0 && index !== undefined) waiting.push(event);
    else {
      if (block) blocks += 1;
      yield toEvent(event);
    }
  }
  throw createTruncatedFault();
}

/** Anthropic's Messages. */
export const messages: Protocol = {
  name: "messages",
  path: "messages",
  filterStream,

  readTurns(request) {
    requireRequestShape(Request, request);
    const turns = (request as z.input<typeof Request>).messages.flatMap(
      ({ role, content }): WireTurn[] => {
        const blocks = typeof content === "string" ? [] : content;
        if (role === "assistant")
          return [
            {
              kind: role,
              content,
              calls: blocks.filter(isCall).map((block) => readAnthropicCall(block)),
            },
          ];
        const results = blocks
          .filter(({ type }) => type === "tool_result")
          .map((block): WireTurn => {
            const replace = (value: unknown) => void Object.assign(block, { content: value });
            return {
              kind: "result",
              callId: block.tool_use_id ?? "",
              value: block.content ?? "",
              isError: block.is_error === true,
              replace,
            };
          });
        return [...results, { kind: parseSpeakerRole(role), content }];
      },
    );
    return [{ kind: "system", content: request.system }, ...turns];
  },

  addContext(request, text) {
    const last = (request as z.input<typeof Request>).messages.findLast(
      ({ role, content }) => role === "user" && extractText(content) !== "",
    );
    if (last) last.content = [...toBlocks(last.content), { type: "text", text }];
  },

  continuing: {
    field: "thread.previous_message_id",
    isKept: ({ thread }) => Boolean(thread),
    readReplyId: (request) => (request as z.input<typeof Request>).thread?.previous_message_id,
    resume(request, previous_message_id, answers) {
      const { thread, messages: all } = request as z.input<typeof Request>;
      request.thread = { ...thread, previous_message_id };
      if (answers.length === 0) return;
      const results = answers.map(({ call, text }) => ({
        type: "tool_result",
        tool_use_id: call.id,
        toolset_name: splitToolsetName(call, request).toolset_name,
        content: text,
        is_error: true,
      }));
      const own = all[0]?.role === "user" ? all.shift() : undefined;
      all.unshift({ ...own, role: "user", content: [...results, ...toBlocks(own?.content ?? [])] });
    },
  },

  async filterReply(given, review) {
    const reply = requireShape(AnthropicReply, given);
    const { content, stop_reason: reason } = reply;
    const proposed = content.filter(isCall);
    const { calls, notice, extra } = await review({
      ...readAnthropicReply(reply),
      model: reply.model,
      hosted: listHosted(content),
    });
    const kept = content.filter((block) => !isCall(block) || calls[proposed.indexOf(block)]);
    return {
      ...reply,
      content: [...kept, ...(notice ? [{ type: "text", text: notice }] : [])],
      stop_reason: toStopReason(reason, calls),
      ...extra,
    };
  },

  buildReply(calls, request, { id }) {
    const { model } = request;
    const toCallBlock = (call: ToolCall) => ({
      type: "tool_use",
      id: call.id,
      ...splitToolsetName(call, request),
      input: readJson(call.arguments),
    });
    const usage = { input_tokens: 0, output_tokens: 0 };
    const message = {
      id,
      model,
      type: "message",
      role: "assistant",
      content: [],
      stop_reason: null,
      stop_sequence: null,
      usage,
    };
    const ending = [
      { type: "message_delta", delta: { stop_reason: "tool_use", stop_sequence: null }, usage },
      { type: "message_stop" },
    ];
    return {
      whole: { ...message, content: calls.map(toCallBlock), stop_reason: "tool_use" },
      events: [
        toEvent({ type: "message_start", message }),
        ...calls.flatMap((call, index) => buildCallEvents(index, toCallBlock(call), call)),
        ...ending.map(toEvent),
      ],
    };
  },

  buildErrorEvent: (code, message) =>
    toEvent({ type: "error", error: { type: "api_error", code, message } }),
};
