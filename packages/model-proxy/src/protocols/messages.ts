import type { ToolCall } from "@keelson/core-contracts";
import { parse } from "@keelson/core-contracts";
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
import {
  cutShort,
  listHosted,
  type Protocol,
  type Review,
  type Sent,
  sent,
  shaped,
  speakerOf,
  type Turn,
  textOf,
  unreadable,
} from "./protocol.js";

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

const blocksOf = (content: string | AnthropicBlock[]): AnthropicBlock[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const isCall = ({ type }: AnthropicBlock) => type === "tool_use";
const reasonAfter = (reason: string | null | undefined, kept: readonly unknown[]) =>
  kept.some(Boolean) && !isAnthropicCutOff(reason)
    ? "tool_use"
    : reason === "tool_use"
      ? "end_turn"
      : reason;

const blockEvents = (index: number, content_block: Json, delta: Json) =>
  [
    { type: "content_block_start", index, content_block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ].map(sent);
const callEvents = (index: number, block: Json, call: ToolCall) =>
  blockEvents(
    index,
    { ...block, input: {} },
    { type: "input_json_delta", partial_json: call.arguments },
  );

async function* stream(events: AsyncIterable<Sent>, review: Review): AsyncIterable<Sent> {
  const calls = new Map<number | undefined, { block: AnthropicBlock; json: string }>();
  /** From the first call on, so that blocks keep their order. */
  const waiting: Event[] = [];
  const texts = new Map<number | undefined, string>();
  /** Each block as it began, which is all of a hosted tool's result, with the citations that came after. */
  const begun = new Map<number | undefined, AnthropicBlock>();
  let reply: NonNullable<Event["message"]> = {};
  let closing: Event = { type: "message_delta" };
  let blocks = 0;

  for await (const raw of events) {
    const event = shaped(Event, readJson(raw.data));
    const { type, index, content_block: block, delta } = event;
    if (type === "error") return yield sent(event);
    if (type === "message_start") {
      reply = event.message ?? {};
      yield sent({ ...event, message: { ...reply, content: [] } });
      continue;
    }
    if (type === "message_delta") {
      closing = event;
      continue;
    }

    if (type === "message_stop") {
      const reason = closing.delta?.stop_reason;
      const usage = {
        ...reply.usage,
        ...Object.fromEntries(
          Object.entries(closing.usage ?? {}).filter(([, tokens]) => tokens !== null),
        ),
      };
      const proposed = [...calls.values()].map(({ block, json }) => readAnthropicCall(block, json));
      const {
        calls: kept,
        notice,
        extra,
      } = await review({
        id: reply.id,
        text: [...texts.values()].join("\n"),
        calls: proposed,
        cutOff: isAnthropicCutOff(reason),
        usage: readAnthropicUsage(usage),
        hosted: listHosted([...begun.values()]),
      });

      const places = new Map<number | undefined, number>();
      for (const held of waiting) {
        const call = kept[[...calls.keys()].indexOf(held.index)];
        if (held.content_block && (call || !calls.has(held.index)))
          places.set(held.index, blocks++);
        if (call && held.content_block) yield* callEvents(blocks - 1, held.content_block, call);
        if (!calls.has(held.index))
          yield sent({ ...held, index: places.get(held.index) ?? held.index });
      }
      if (notice)
        yield* blockEvents(
          blocks,
          { type: "text", text: "" },
          { type: "text_delta", text: notice },
        );
      yield sent({
        ...closing,
        delta: { ...closing.delta, stop_reason: reasonAfter(reason, kept) },
        ...extra,
      });
      return yield sent(event);
    }

    if (
      (block || delta) &&
      (index === undefined || (block && waiting.some((held) => held.index === index)))
    )
      throw unreadable("Each content block needs an index of its own.");
    if (block && isCall(block)) calls.set(index, { block, json: "" });
    if (block) begun.set(index, { ...block });
    const cited = delta?.citation ? begun.get(index) : undefined;
    if (cited) cited.citations = [cited.citations ?? [], delta?.citation].flat();
    const call = calls.get(index);
    if (call) call.json += delta?.partial_json ?? "";
    const said = block?.text || delta?.text;
    if (said) texts.set(index, (texts.get(index) ?? "") + said);

    if (calls.size > 0 && index !== undefined) waiting.push(event);
    else {
      if (block) blocks += 1;
      yield sent(event);
    }
  }
  throw cutShort();
}

/** Anthropic's Messages. */
export const messages: Protocol = {
  name: "messages",
  path: "messages",
  stream,

  readTurns(request) {
    parse(Request, request);
    const turns = (request as z.input<typeof Request>).messages.flatMap(
      ({ role, content }): Turn[] => {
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
          .map((block): Turn => {
            const replace = (value: unknown) => void Object.assign(block, { content: value });
            return {
              kind: "result",
              callId: block.tool_use_id ?? "",
              value: block.content ?? "",
              isError: block.is_error === true,
              replace,
            };
          });
        return [...results, { kind: speakerOf(role), content }];
      },
    );
    return [{ kind: "system", content: request.system }, ...turns];
  },

  addContext(request, text) {
    const last = (request as z.input<typeof Request>).messages.findLast(
      ({ role, content }) => role === "user" && textOf(content) !== "",
    );
    if (last) last.content = [...blocksOf(last.content), { type: "text", text }];
  },

  continuing: {
    field: "thread.previous_message_id",
    isKept: ({ thread }) => Boolean(thread),
    from: (request) => (request as z.input<typeof Request>).thread?.previous_message_id,
    resume(request, previous_message_id, answers) {
      const { thread, messages: all } = request as z.input<typeof Request>;
      request.thread = { ...thread, previous_message_id };
      if (answers.length === 0) return;
      const results = answers.map(({ call, text }) => ({
        type: "tool_result",
        tool_use_id: call.id,
        content: text,
        is_error: true,
      }));
      const own = all[0]?.role === "user" ? all.shift() : undefined;
      all.unshift({ ...own, role: "user", content: [...results, ...blocksOf(own?.content ?? [])] });
    },
  },

  async whole(given, review) {
    const reply = shaped(AnthropicReply, given);
    const { content, stop_reason: reason } = reply;
    const proposed = content.filter(isCall);
    const { calls, notice, extra } = await review({
      ...readAnthropicReply(reply),
      hosted: listHosted(content),
    });
    const kept = content.filter((block) => !isCall(block) || calls[proposed.indexOf(block)]);
    return {
      ...reply,
      content: [...kept, ...(notice ? [{ type: "text", text: notice }] : [])],
      stop_reason: reasonAfter(reason, calls),
      ...extra,
    };
  },

  replyWith(calls, { model }, { id }) {
    const blockOf = (call: ToolCall) => ({
      type: "tool_use",
      id: call.id,
      name: call.name,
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
      whole: { ...message, content: calls.map(blockOf), stop_reason: "tool_use" },
      events: [
        sent({ type: "message_start", message }),
        ...calls.flatMap((call, index) => callEvents(index, blockOf(call), call)),
        ...ending.map(sent),
      ],
    };
  },

  streamError: (code, message) =>
    sent({ type: "error", error: { type: "api_error", code, message } }),
};
