import { join } from "node:path";
import { createKeelson, definePolicy } from "@keelson/runtime";
import { modelServer, tempFolder } from "@keelson/test-support";
import { onTestFinished } from "vitest";
import { createGateway } from "../gateway.ts";
import { listen } from "../listen.ts";

const policy = definePolicy({
  version: 1,
  tools: {
    weather: { effect: "read" },
    send_mail: { effect: "egress", sensitive: ["to"] },
    wipe: { effect: "destructive", verdict: "deny" },
  },
});

const APIS = ["chat", "responses", "messages", "embeddings"];

/** A gateway on a port, in front of a provider that gives these replies. */
export async function openGateway(replies = [], config = {}, options = {}) {
  const upstream = await modelServer(replies);
  const providers = [
    { name: "up", baseUrl: upstream.baseUrl, apiKey: "sk-upstream", apis: APIS, retries: 0 },
  ];
  const keelson = await createKeelson({
    database: join(tempFolder(), "keelson.db"),
    policy,
    providers,
    ...config,
  });
  const [errors, served] = [[], []];
  const heard = { onError: (error) => errors.push(error), onServed: (one) => served.push(one) };
  const { url, close } = await listen(
    createGateway(keelson, { version: "1", ...heard, ...options }),
    0,
  );
  onTestFinished(() => close(0).then(() => keelson.close()));

  const { key } = await keelson.keyCreate({ name: "app" });
  const post = (path, body, { headers, ...init } = {}) =>
    fetch(url + path, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
      ...init,
    });
  const lastRun = async () => keelson.runsShow({ id: (await keelson.runsList()).runs[0].id });
  return { keelson, url, key, post, close, lastRun, errors, served, requests: upstream.requests };
}

/** The smallest request of each protocol. */
export const ASKING = {
  "/v1/chat/completions": { model: "m", messages: [{ role: "user", content: "Hello." }] },
  "/v1/responses": { model: "m", input: "Hello." },
  "/v1/messages": { model: "m", max_tokens: 9, messages: [{ role: "user", content: "Hello." }] },
};
