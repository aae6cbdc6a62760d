import { check, codeOf, messageOf, parseJsonObject } from "@keelson/core-contracts";
import { z } from "zod";
import { type ChatEngine, type ChatRequest, callIdFor } from "../chat-engine.js";
import { inferenceFault } from "../faults.js";
import { Completion, toRequestBody } from "./wire.js";

export interface OpenAiEngineOptions {
  /** Such as `http://127.0.0.1:11434/v1`. */
  readonly baseUrl: string;
  readonly model: string;
  readonly apiKey?: string;
  /** For one whole reply. Two minutes by default. */
  readonly timeoutMs?: number;
}

const ErrorBody = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform((e) => e.message)]),
});

/** Chat Completions, as served by OpenAI, Ollama, llama.cpp and vLLM. */
export function openAiEngine(options: OpenAiEngineOptions): ChatEngine {
  const { model, apiKey, timeoutMs = 120_000 } = options;
  const url = new URL(options.baseUrl);
  url.pathname = `${url.pathname.replace(/\/$/, "")}/chat/completions`;
  const server = `The model at ${url.origin}${url.pathname}`;
  const withoutKey = (text: string) => (apiKey ? text.replaceAll(apiKey, "[key]") : text);

  async function post(request: ChatRequest) {
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          ...(apiKey && { authorization: `Bearer ${apiKey}` }),
        },
        body: JSON.stringify(toRequestBody(model, request)),
        signal: request.signal ? AbortSignal.any([request.signal, timeout]) : timeout,
      });
      return { status: response.status, body: parseJsonObject(await response.text()) ?? {} };
    } catch (error) {
      request.signal?.throwIfAborted();
      const cause = (error as Error).cause ?? error;
      const trouble = timeout.aborted
        ? `did not answer in ${timeoutMs / 1000} s. Raise its timeout, or use a faster model.`
        : `cannot be reached (${codeOf(cause) ?? messageOf(cause)}). Start it, or correct baseUrl.`;
      throw inferenceFault("model_unreachable", withoutKey(`${server} ${trouble}`), { cause });
    }
  }

  return {
    name: model,
    async complete(request) {
      const { status, body } = await post(request);
      if (status !== 200) {
        const said = withoutKey(ErrorBody.safeParse(body).data?.error ?? "no reason given");
        const message = `${server} answered ${status}: ${said.slice(0, 300)}. ${adviceFor(status)}`;
        throw inferenceFault("model_refused", message);
      }

      const completion = check(Completion, body);
      if (!completion.ok) {
        const message = `${server} sent no chat completion: ${completion.message} Check baseUrl.`;
        throw inferenceFault("model_reply_invalid", message);
      }
      const { choices, usage } = completion.value;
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

function adviceFor(status: number): string {
  if (status === 401 || status === 403) return "Check the API key.";
  return status === 429 || status >= 500
    ? "Try again later."
    : "Check baseUrl and the model's name.";
}
