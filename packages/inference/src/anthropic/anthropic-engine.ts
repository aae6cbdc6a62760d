import {
  assignCallIds,
  type ChatEngine,
  type ChatMessage,
  type EngineOptions,
} from "../chat-engine.js";
import { readJson } from "../json.js";
import { discoverModels } from "../providers/discover-models.js";
import { ANTHROPIC_HEADERS, createJsonRoute } from "../providers/json-route.js";
import { AnthropicReply, readAnthropicReply } from "./wire.js";

/** Builds a chat engine for Anthropic's Messages API. */
export function anthropicEngine(options: EngineOptions): ChatEngine {
  const { model, maxTokens = 8192, local, contextTokens } = options;
  const ask = createJsonRoute(options, { path: "messages", headers: ANTHROPIC_HEADERS }, "message");
  return {
    name: model,
    local,
    contextTokens,
    discover: () => discoverModels(options, "anthropic"),

    async complete(request) {
      const { messages, tools, signal } = request;
      const system = messages.flatMap(({ role, text }) => (role === "system" ? text : []));
      const body = {
        model,
        max_tokens: maxTokens,
        system: system.join("\n\n") || undefined,
        messages: toWireMessages(messages.filter(({ role }) => role !== "system")),
        tools:
          tools.length > 0
            ? tools.map(({ inputSchema, ...tool }) => ({ ...tool, input_schema: inputSchema }))
            : undefined,
      };
      const { id: _, ...reply } = readAnthropicReply(await ask(AnthropicReply, body, signal));
      return { ...reply, calls: assignCallIds(request, reply.calls) };
    },
  };
}

/** The results of one reply's calls go back together, in one message. */
function toWireMessages(messages: readonly ChatMessage[]) {
  const turns: { role: string; content: object[] }[] = [];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    if (turns.at(-1)?.role !== role) turns.push({ role, content: [] });
    turns.at(-1)?.content.push(...toBlocks(message));
  }
  return turns;
}

/** A call may have come from another provider, whose ids this API would refuse. */
const toSafeCallId = (given: string) => given.replace(/[^\w-]/g, "_").slice(-64);

function toBlocks(message: ChatMessage): object[] {
  const { role, text } = message;
  if (role === "tool")
    return [{ type: "tool_result", tool_use_id: toSafeCallId(message.callId), content: text }];
  const calls = role === "assistant" ? message.calls : [];
  return [
    // An empty block is refused.
    ...(text.trim() ? [{ type: "text", text }] : []),
    ...calls.map(({ id, name, arguments: args }) => ({
      type: "tool_use",
      id: toSafeCallId(id),
      name,
      input: readJson(args) ?? {},
    })),
  ];
}
