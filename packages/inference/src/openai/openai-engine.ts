import { type ChatEngine, type EngineOptions, withIds } from "../chat-engine.js";
import { discover } from "../providers/discover.js";
import { jsonRoute } from "../providers/json-route.js";
import { Completion, isCutOff, toRequestBody, usageOf } from "./wire.js";

/** An engine for the Chat Completions API, as served by OpenAI, Ollama, llama.cpp and vLLM. */
export function openAiEngine(options: EngineOptions): ChatEngine {
  const { model, local, contextTokens } = options;
  const ask = jsonRoute(options, { path: "chat/completions" }, "chat completion");
  return {
    name: model,
    local,
    contextTokens,
    discover: () => discover(options, "openai"),

    async complete(request) {
      const { choices, usage } = await ask(
        Completion,
        toRequestBody(options, request),
        request.signal,
      );
      const [{ message, finish_reason: finish }] = choices;
      return {
        text: message.content || (message.refusal ?? ""),
        calls: withIds(request, message.tool_calls),
        cutOff: isCutOff(finish),
        usage: usageOf(usage),
      };
    },
  };
}
