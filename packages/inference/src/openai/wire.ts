import { z } from "zod";
import type { ChatMessage, ChatRequest, EngineOptions } from "../chat-engine.js";
import { writeJson } from "../json.js";

/** Parses an OpenAI message's content to text. Of a list of parts, only the text parts are kept. */
export const OpenAiContent = z
  .union(
    [z.string(), z.array(z.object({ text: z.string().optional() }))],
    "must be text, or a list of text parts",
  )
  .nullish()
  .transform((content) =>
    Array.isArray(content)
      ? content.flatMap((part) => part.text ?? []).join("\n")
      : (content ?? ""),
  );

/** Some servers and recorders send the arguments as an object, and some leave out the id. */
const OpenAiCall = z
  .object({
    id: z.string().nullish(),
    function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
  })
  .transform(({ id, function: { name, arguments: given } }) => ({
    id: id || undefined,
    name,
    arguments: typeof given === "string" ? given : writeJson(given ?? {}),
  }));

/** Parses an OpenAI message's `tool_calls` to calls whose arguments are JSON text. */
export const OpenAiCalls = z
  .array(OpenAiCall)
  .nullish()
  .transform((calls) => calls ?? []);

const Choice = z.object({
  message: z.object({
    content: OpenAiContent,
    refusal: z.string().nullish(),
    tool_calls: OpenAiCalls,
  }),
  finish_reason: z.string().nullish(),
});

export const Completion = z.object({
  choices: z.tuple([Choice], z.unknown(), "must be a list with a reply in it"),
  usage: z.unknown().optional(),
  service_tier: z.unknown().optional(),
});

/** The `finish_reason` values by which servers say that a reply ended normally. */
const NATURAL_END =
  /^(|stop|stop_sequence|eos|eos_token|end_turn|tool_calls?|tool_use|function_call)$/i;

/** Any reason but a natural end may be a limit, a filter or an error. */
export const isCutOff = (finish: string | null | undefined) => !NATURAL_END.test(finish ?? "");

export const toOpenAiTools = (tools: ChatRequest["tools"]) =>
  tools.map(({ name, description, inputSchema: parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));

export function toRequestBody(
  { model, maxTokens, baseUrl }: EngineOptions,
  { messages, tools, replySchema: schema }: ChatRequest,
) {
  // OpenAI's reasoning models refuse `max_tokens`, but that is the name every other server knows.
  const isOpenAi = /\.openai(\.azure)?\.com$/.test(new URL(baseUrl).hostname);
  // OpenAI refuses an empty list of tools or of calls.
  return {
    model,
    messages: messages.map(toWire),
    [isOpenAi ? "max_completion_tokens" : "max_tokens"]: maxTokens,
    response_format: schema && { type: "json_schema", json_schema: { name: "reply", schema } },
    ...(tools.length > 0 && { tools: toOpenAiTools(tools) }),
  };
}

function toWire(message: ChatMessage) {
  const { role, text: content } = message;
  if (role === "tool") return { role, content, tool_call_id: message.callId };
  if (role !== "assistant" || message.calls.length === 0) return { role, content };
  const calls = message.calls.map(({ id, ...called }) => ({
    id,
    type: "function",
    function: called,
  }));
  return { role, content: content || null, tool_calls: calls };
}
