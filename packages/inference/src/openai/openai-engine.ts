import { assignCallIds, type ChatEngine, type EngineOptions } from "../chat-engine.js";
import { discoverModels } from "../providers/discover-models.js";
import { createJsonRoute } from "../providers/json-route.js";
import { readOpenAiUsage } from "./usage.js";
import { Completion, isCutOff, toRequestBody } from "./wire.js";

/** An engine for the Chat Completions API, as served by OpenAI, Ollama, llama.cpp and vLLM. */
export function openAiEngine(options: EngineOptions): ChatEngine {
  const { model, local, contextTokens } = options;
  const ask = createJsonRoute(options, { path: "chat/completions" }, "chat completion");
  return {
    name: model,
    local,
    contextTokens,
    discover: () => discoverModels(options, "openai"),

    async complete(request) {
      const { choices, ...reply } = await ask(
        Completion,
        toRequestBody(options, request),
        request.signal,
      );
      const [{ message, finish_reason: finish }] = choices;
      return {
        text: message.content || (message.refusal ?? ""),
        calls: assignCallIds(request, message.tool_calls),
        cutOff: isCutOff(finish),
        usage: readOpenAiUsage(reply),
      };
    },
  };
}
