import { type ChatEngine, callIdFor } from "../chat-engine.js";
import { type OpenAiEngineOptions, openAiEndpoint } from "./endpoint.js";
import { Completion, toRequestBody } from "./wire.js";

/** Chat Completions, as served by OpenAI, Ollama, llama.cpp and vLLM. */
export function openAiEngine(options: OpenAiEngineOptions): ChatEngine {
  const { model } = options;
  const ask = openAiEndpoint(options, "chat/completions", "chat completion");
  return {
    name: model,
    async complete(request) {
      const { choices, usage } = await ask(
        Completion,
        toRequestBody(model, request),
        request.signal,
      );
      const [{ message, finish_reason: finish }] = choices;
      return {
        text: message.content || (message.refusal ?? ""),
        calls: message.tool_calls.map((call, n) => ({
          ...call,
          id: call.id ?? callIdFor(request, n),
        })),
        cutOff: finish === "length" || finish === "content_filter",
        usage: usage && { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens },
      };
    },
  };
}
