import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { generateText, jsonSchema, stepCountIs, streamText } from "ai";
import OpenAI from "openai";

/* Each client's usual agent loop. `say` takes one turn of the user's, runs the calls with `run`, and returns the last text. */

const NAMES = ["weather", "send_mail", "wipe"];
const schema = { type: "object" };
const openAi = ({ url, key }) => new OpenAI({ baseURL: `${url}/v1`, apiKey: key, maxRetries: 0 });

function chat(gateway, isStreamed, run) {
  const { completions } = openAi(gateway).chat;
  const tools = NAMES.map((name) => ({ type: "function", function: { name, parameters: schema } }));
  const messages = [];
  return async (content, headers) => {
    messages.push({ role: "user", content });
    for (const options = { headers }; ; ) {
      const request = { model: "m", messages, tools };
      const reply = await (isStreamed
        ? completions.stream(request, options).finalChatCompletion()
        : completions.create(request, options));
      const [{ message, finish_reason }] = reply.choices;
      messages.push(message);
      if (finish_reason !== "tool_calls") return message.content;
      for (const { id, function: called } of message.tool_calls)
        messages.push({
          role: "tool",
          tool_call_id: id,
          content: run(called.name, JSON.parse(called.arguments)),
        });
    }
  };
}

const responses = (isStateful) => (gateway, isStreamed, run) => {
  const client = openAi(gateway).responses;
  const tools = NAMES.map((name) => ({ type: "function", name, parameters: schema }));
  let [input, previous_response_id] = [[], undefined];
  return async (content, headers) => {
    input.push({ role: "user", content });
    for (const options = { headers }; ; ) {
      const request = { model: "m", input, tools, previous_response_id };
      const { id, output } = await (isStreamed
        ? client.stream(request, options).finalResponse()
        : client.create(request, options));
      [input, previous_response_id] = isStateful ? [[], id] : [[...input, ...output]];
      const calls = output.filter(({ type }) => type === "function_call");
      if (calls.length === 0)
        return output.flatMap(({ content }) => content.map(({ text }) => text)).join("");
      for (const { call_id, name, arguments: args } of calls)
        input.push({ type: "function_call_output", call_id, output: run(name, JSON.parse(args)) });
    }
  };
};

function anthropic({ url, key }, isStreamed, run) {
  const client = new Anthropic({ baseURL: url, apiKey: key, maxRetries: 0 }).messages;
  const tools = NAMES.map((name) => ({ name, input_schema: schema }));
  const messages = [];
  return async (said, headers) => {
    messages.push({ role: "user", content: said });
    for (const options = { headers }; ; ) {
      const request = { model: "m", max_tokens: 99, messages, tools };
      const { content, stop_reason } = await (isStreamed
        ? client.stream(request, options).finalMessage()
        : client.create(request, options));
      messages.push({ role: "assistant", content });
      if (stop_reason !== "tool_use") return content.map(({ text = "" }) => text).join("");
      const calls = content.filter(({ type }) => type === "tool_use");
      messages.push({
        role: "user",
        content: calls.map(({ id, name, input }) => ({
          type: "tool_result",
          tool_use_id: id,
          content: run(name, input),
        })),
      });
    }
  };
}

/** It leaves the conversation with the provider, and sends only what is new. */
function anthropicRunner({ url, key }, stream, run) {
  const client = new Anthropic({ baseURL: url, apiKey: key, maxRetries: 0 }).beta.messages;
  const tools = NAMES.map((name) => ({
    name,
    input_schema: schema,
    parse: (args) => args,
    run: (args) => run(name, args),
  }));
  let messages = [];
  return async (content, headers) => {
    const request = {
      model: "m",
      max_tokens: 99,
      tools,
      stream,
      messages: [...messages, { role: "user", content }],
    };
    const runner = client.toolRunner(request, { headers });
    const last = await runner.runUntilDone();
    messages = runner.params.messages;
    return last.content.map(({ text = "" }) => text).join("");
  };
}

const vercel =
  (modelOf) =>
  ({ url, key }, isStreamed, run) => {
    const model = modelOf({ baseURL: `${url}/v1`, apiKey: key });
    const tools = Object.fromEntries(
      NAMES.map((name) => [
        name,
        { inputSchema: jsonSchema(schema), execute: async (args) => run(name, args) },
      ]),
    );
    const messages = [];
    return async (content, headers) => {
      messages.push({ role: "user", content });
      const request = {
        model,
        messages,
        tools,
        headers,
        maxRetries: 0,
        maxOutputTokens: 99,
        stopWhen: stepCountIs(9),
      };
      const result = await (isStreamed ? streamText(request) : generateText(request));
      messages.push(...(await result.response).messages);
      return result.text;
    };
  };

export const CLIENTS = {
  "openai, Chat Completions": chat,
  "openai, Responses": responses(false),
  "openai, Responses with previous_response_id": responses(true),
  "@anthropic-ai/sdk": anthropic,
  "@anthropic-ai/sdk, toolRunner with threads": anthropicRunner,
  "ai, Chat Completions": vercel((settings) => createOpenAI(settings).chat("m")),
  "ai, Responses": vercel((settings) => createOpenAI(settings).responses("m")),
  "ai, Messages": vercel((settings) => createAnthropic(settings)("m")),
};
