import { type Json, readOpenAiUsage } from "@keelson/inference";
import { isForeignBlock } from "@keelson/safety";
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
  type WireTurn,
} from "./protocol.js";
import {
  buildResultItem,
  createOwnId,
  expectsResult,
  getResultField,
  isCall,
  isItemReference,
  ResponseItem,
  readAnsweredCallId,
  removeOwnIds,
  toCallItem,
  toReplacementResult,
  toToolCall,
} from "./response-items.js";

const text = z.string().nullish();

const Request = z.looseObject({
  input: z
    .union([z.string(), z.array(ResponseItem)], "must be text, or a list of items")
    .optional(),
  previous_response_id: text,
  background: z
    .literal(false, "is not supported, since its reply would be fetched past the checkpoint")
    .nullish(),
  conversation: z.null("is not supported. Send the history, or previous_response_id").optional(),
});

const Reply = z.looseObject({
  id: text,
  status: text,
  output: z.array(ResponseItem),
  usage: z.looseObject({}).nullish(),
});
const Event = z.looseObject({
  type: z.string(),
  output_index: z.int().optional(),
  item: ResponseItem.optional(),
  item_id: text,
});
type Event = z.input<typeof Event>;

function listInputItems(request: Json): ResponseItem[] {
  const { input = [] } = request as z.input<typeof Request>;
  return typeof input === "string" ? [{ role: "user", content: input }] : input;
}

/** What an item adds to the model's message. A hosted tool's item is a block by itself. */
function toBlocks(item: ResponseItem): unknown[] {
  const { role, content } = item;
  if (!role) return expectsResult(item) ? [] : [item];
  return Array.isArray(content) ? content : [{ type: "text", text: content }];
}

async function filterReply(given: Json, review: ReplyReviewer) {
  const reply = requireShape(Reply, given);
  const { id, output, model, status } = reply;
  const proposed = output.filter(isCall);
  const { calls, notice, extra } = await review({
    id: id ?? undefined,
    itemId: output.findLast(({ type }) => type === "message")?.id ?? undefined,
    cutOff: (status ?? "completed") !== "completed",
    text: output
      .flatMap(({ type, content }) => (type === "message" ? extractText(content) : []))
      .join("\n"),
    calls: proposed.map(toToolCall),
    hosted: listHosted(output.flatMap(toBlocks)),
    usage: readOpenAiUsage(reply),
    model,
  });

  const kept = output.flatMap((item): ResponseItem[] => {
    const call = calls[proposed.indexOf(item)];
    if (!isCall(item)) return [item];
    return call
      ? [item.type === "function_call" ? { ...item, arguments: call.arguments } : item]
      : [];
  });
  const said = {
    type: "message",
    id: createOwnId("msg"),
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text: notice, annotations: [] }],
  };
  return { ...reply, output: [...kept, ...(notice ? [said] : [])], ...extra };
}

/** Builds the events that would have streamed this item. */
function buildItemEvents(item: ResponseItem, output_index: number): Json[] {
  const at = { output_index, item_id: item.id };
  const opening = (empty: Json) => ({
    type: "response.output_item.added",
    output_index,
    item: { ...item, ...empty },
  });
  const done = { type: "response.output_item.done", output_index, item };
  if (item.type === "function_call") {
    const { name, arguments: args } = item;
    return [
      opening({ arguments: "" }),
      { type: "response.function_call_arguments.delta", ...at, delta: args },
      { type: "response.function_call_arguments.done", ...at, name, arguments: args },
      done,
    ];
  }
  if (item.type !== "message" || !Array.isArray(item.content)) return [opening({}), done];
  const parts = item.content.flatMap((part: Json, content_index) => {
    const place = { ...at, content_index };
    const words = [
      { type: "response.output_text.delta", ...place, delta: part.text, logprobs: [] },
      { type: "response.output_text.done", ...place, text: part.text, logprobs: [] },
    ];
    const isText = part.type === "output_text";
    return [
      {
        type: "response.content_part.added",
        ...place,
        part: isText ? { ...part, text: "" } : part,
      },
      ...(isText ? words : []),
      { type: "response.content_part.done", ...place, part },
    ];
  });
  return [opening({ content: [] }), ...parts, done];
}

/** llama.cpp numbers neither items nor their parts, so each item is numbered by its place in `ids`. */
function addOutputIndex(event: Event, ids: string[]): Event {
  const id = event.item_id ?? event.item?.id ?? event.item?.call_id;
  if (event.output_index !== undefined || !id) return event;
  if (!ids.includes(id)) ids.push(id);
  return { ...(!event.item && { content_index: 0 }), ...event, output_index: ids.indexOf(id) };
}

async function* filterStream(
  events: AsyncIterable<ServerSentEvent>,
  review: ReplyReviewer,
  _: Json,
  meter?: StreamMeter,
): AsyncIterable<ServerSentEvent> {
  let sequence = 0;
  const toNumberedEvent = (event: Json) => toEvent({ ...event, sequence_number: sequence++ });
  /** The index of the first call. Items from there on are sent from the closing event, which repeats them all. */
  let heldFrom = Infinity;
  let begun = 0;
  const ids: string[] = [];

  for await (const raw of events) {
    const event = addOutputIndex(requireShape(Event, readEventData(raw)), ids);
    const { type, output_index: at, item } = event;
    meter?.count(event.delta);
    if (!/^(ping|keepalive|response\.(in_progress|queued))$/.test(type)) meter?.advance();
    if (type === "error") return yield toNumberedEvent(event);
    if (/^response\.(completed|incomplete|failed)$/.test(type)) {
      const given = {
        status: type.slice("response.".length),
        output: [],
        ...(event.response as Json),
      };
      const response = await filterReply(given, review);
      const untold = response.output.flatMap((one, index) =>
        index < begun && !isCall(one) ? [] : buildItemEvents(one, index),
      );
      return yield* [...untold, { ...event, response }].map(toNumberedEvent);
    }

    const isOfCall = (item && isCall(item)) || /function_call|custom_tool_call/.test(type);
    if (isOfCall) heldFrom = Math.min(heldFrom, at ?? begun);
    if (isOfCall || (at !== undefined && at >= heldFrom)) continue;
    if (at !== undefined) begun = Math.max(begun, at + 1);
    yield toNumberedEvent(
      event.response ? { ...event, response: { ...(event.response as Json), output: [] } } : event,
    );
  }
  throw createTruncatedFault();
}

/** OpenAI's Responses. */
export const responses: Protocol = {
  name: "responses",
  path: "responses",
  filterReply,
  filterStream,

  readTurns(request) {
    requireRequestShape(Request, request);
    const turns: WireTurn[] = [{ kind: "system", content: request.instructions }];
    for (const item of listInputItems(request)) {
      const { role, content } = item;
      const last = turns.at(-1);
      const callId = readAnsweredCallId(item);
      const isReference = isItemReference(item);
      if (callId !== undefined) {
        const field = getResultField(item);
        turns.push({
          kind: "result",
          callId,
          value: item[field] ?? "",
          isError: false,
          replace(value) {
            item[field] = typeof value === "string" ? toReplacementResult(item, value) : value;
          },
        });
      } else if (role && role !== "assistant")
        turns.push({ kind: parseSpeakerRole(role), content });
      else if (role || isReference || expectsResult(item) || isForeignBlock(item)) {
        // One reply spans several items, which are merged into one turn.
        const earlier =
          last?.kind === "assistant" && turns.pop() ? last : { content: [], calls: [] };
        turns.push({
          kind: "assistant",
          content: [
            earlier.content,
            toBlocks(isReference ? { ...item, type: "item_reference" } : item),
          ].flat(),
          calls: [...earlier.calls, ...(expectsResult(item) ? [toToolCall(item)] : [])],
          itemId: (isReference && item.id) || undefined,
        });
      }
    }
    return turns;
  },

  addContext(request, text) {
    const items = listInputItems(request);
    request.input = items.toSpliced(items.findLastIndex(({ role }) => role === "user") + 1, 0, {
      role: "user",
      content: text,
    });
  },

  continuing: {
    field: "previous_response_id",
    isKept: ({ store }) => store !== false,
    readReplyId: (request) =>
      (request as z.input<typeof Request>).previous_response_id ?? undefined,
    resume(request, replyId, given) {
      const answers = given.map(({ call, text }) =>
        buildResultItem(toCallItem(call, listTools(request)), text),
      );
      request.previous_response_id = replyId;
      if (answers.length > 0) request.input = [...answers, ...listInputItems(request)];
    },
  },

  buildOverrides: (request) =>
    Array.isArray(request.input) ? { input: removeOwnIds(listInputItems(request)) } : {},

  buildReply(calls, request, { id, created }) {
    const { model } = request;
    const items = calls.map((call) => toCallItem(call, listTools(request)));
    const usage = { input_tokens: 0, output_tokens: 0, total_tokens: 0 };
    const response = {
      id,
      model,
      object: "response",
      created_at: created,
      status: "completed",
      output: items,
      usage,
    };
    const events = [
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      ...items.flatMap((item, index) => buildItemEvents(item, index)),
      { type: "response.completed", response },
    ];
    return {
      whole: response,
      events: events.map((event, sequence_number) => toEvent({ ...event, sequence_number })),
    };
  },

  buildErrorEvent: (code, message) =>
    toEvent({
      type: "error",
      code,
      message,
      param: null,
      error: { type: "api_error", code, message },
    }),
};
