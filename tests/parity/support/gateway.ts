import { createGateway } from "@keelson/gateway";
import { definePolicy } from "@keelson/runtime";
import { modelServer } from "@keelson/test-support";
import { openKeelson } from "./keelson.ts";

const policy = definePolicy({
  version: 1,
  tools: {
    order: { effect: "read" },
    inbox: { effect: "read", results: "quarantine" },
    refund: { effect: "write", verdict: "ask" },
    send_mail: { effect: "egress", sensitive: ["to"] },
  },
});

export const user = (content) => ({ role: "user", content });
export const ran = (name, content, id = "c1") => [
  {
    role: "assistant",
    tool_calls: [{ id, type: "function", function: { name, arguments: "{}" } }],
  },
  { role: "tool", tool_call_id: id, content },
];

/** `chat` takes messages, and Keelson's headers without their prefix. */
export async function openProxy(engine, replies, config = {}, apis) {
  const { baseUrl, requests } = await modelServer(replies);
  const { keelson, keyed } = await openKeelson(engine, {
    policy,
    providers: [{ name: "up", baseUrl, retries: 0, apis }],
    ...config,
  });
  const gateway = createGateway(keelson, { version: "1", onError: console.error });
  const own = await keelson.keyCreate({ name: "app" });

  const send = (path, body, { key = own.key, ...options } = {}) => {
    const headers = Object.entries(options).map(([name, value]) => [`x-keelson-${name}`, value]);
    return gateway(
      new Request(`http://localhost/v1/${path}`, {
        method: "POST",
        headers: [["x-api-key", key], ...headers],
        body: JSON.stringify(body),
      }),
    );
  };
  async function chat(messages, options, model = "m") {
    const response = await send("chat/completions", { model, messages }, options);
    const { choices, error, keelson: told } = await response.json();
    return {
      status: response.status,
      code: error?.code,
      told,
      text: choices?.[0].message.content,
      run: response.headers.get("x-keelson-run"),
      hold: response.headers.get("x-keelson-holds"),
      ids: choices?.[0].message.tool_calls?.map(({ id }) => id),
      calls: choices?.[0].message.tool_calls?.map((call) => call.function) ?? [],
    };
  }
  return { keelson, keyed, requests, send, chat, own };
}
