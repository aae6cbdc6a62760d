import { parseJsonObject } from "@keelson/core-contracts";
import {
  assignCallIds,
  type ChatEngine,
  type ChatMessage,
  type ChatRequest,
} from "../chat-engine.js";
import { inferenceFault } from "../faults.js";
import { readJson, writeJson } from "../json.js";
import { toOpenAiTools } from "../openai/wire.js";
import { createLazyModel, type LocalModelOptions } from "./lazy-model.js";

/** The options of `localEngine`. */
export interface LocalEngineOptions extends LocalModelOptions {
  /** The most tokens in one reply. 1,024 by default. */
  readonly maxTokens?: number;
  readonly contextTokens?: number;
}

/** A chat model that runs in this process. It is offered tools through its own chat template. */
export function localEngine(options: LocalEngineOptions): ChatEngine {
  const { model: name, maxTokens = 1024, contextTokens } = options;
  const { get, prepare } = createLazyModel(
    options,
    "keelson providers fetch",
    async (engine, loading) => ({
      engine,
      tokenizer: await engine.AutoTokenizer.from_pretrained(name, loading),
      model: await engine.AutoModelForCausalLM.from_pretrained(name, loading),
    }),
  );

  return {
    name,
    local: true,
    contextTokens,
    prepare,

    async complete(request) {
      const { messages, tools, signal } = request;
      const { engine, tokenizer, model } = await get();
      if (tools.length > 0 && !/\btools\b/.test(JSON.stringify(tokenizer.chat_template ?? ""))) {
        const advice = "Choose a model whose template has them, or allow none.";
        throw inferenceFault(
          "model_input_refused",
          `The chat template of ${name} has no place for tools. ${advice}`,
        );
      }
      const prompt = tokenizer.apply_chat_template(messages.map(toTemplate), {
        tools: tools.length > 0 ? toOpenAiTools(tools) : undefined,
        add_generation_prompt: true,
        return_dict: true,
        enable_thinking: false,
      });
      const inputTokens = prompt.input_ids.data.length;

      const stop = new engine.InterruptableStoppingCriteria();
      const interrupt = () => stop.interrupt();
      signal?.throwIfAborted();
      signal?.addEventListener("abort", interrupt);
      const { data } = await model
        .generate({
          ...prompt,
          max_new_tokens: maxTokens,
          do_sample: false,
          stopping_criteria: [stop],
        })
        .finally(() => signal?.removeEventListener("abort", interrupt));
      signal?.throwIfAborted();

      const written = [...data.slice(inputTokens)];
      return {
        ...readCalls(tokenizer.decode(written, { skip_special_tokens: true }), request),
        cutOff: written.length >= maxTokens,
        usage: { inputTokens, outputTokens: written.length },
      };
    },
  };
}

function toTemplate(message: ChatMessage) {
  const calls = message.role === "assistant" ? message.calls : [];
  const tool_calls = calls.map(({ name, arguments: args }) => ({
    type: "function",
    function: { name, arguments: parseJsonObject(args) ?? {} },
  }));
  return { role: message.role, content: message.text, ...(calls.length > 0 && { tool_calls }) };
}

/**
 * Extracts calls from the `<tool_call>` tags that the Qwen, Hermes and SmolLM3 templates use. If
 * the request offered no tools, the tags stay as text.
 */
export function readCalls(written: string, request: ChatRequest) {
  const found: { name: string; arguments: string }[] = [];
  const text = written.replace(/<tool_call>(.*?)<\/tool_call>/gs, (whole, json: string) => {
    const { name, arguments: args = {} } = readJson(json) ?? {};
    if (typeof name !== "string" || request.tools.length === 0) return whole;
    found.push({ name, arguments: typeof args === "string" ? args : writeJson(args) });
    return "";
  });
  return {
    text: text.trim(),
    calls: assignCallIds(request, found),
  };
}
