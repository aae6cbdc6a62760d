import { modelServer } from "@keelson/test-support";
import { expect, it } from "vitest";
import { ASKING, openGateway } from "../testing/open-gateway.ts";

const CHAT = "/v1/chat/completions";
const hello = () => ({ text: "Hi." });

async function openTwo(cloudReplies = hello, own = {}) {
  const cloud = await modelServer(cloudReplies, { models: [{ id: "m" }, { id: "big" }] });
  const local = await modelServer(hello, { models: [{ id: "small" }, { id: "m" }] });
  const providers = [
    { name: "cloud", baseUrl: cloud.baseUrl, retries: 0 },
    { name: "home", baseUrl: local.baseUrl, local: true, ...own },
  ];
  return { ...(await openGateway([], { providers })), cloud, local };
}

it("falls back to the next provider under its own model, and journals the plan", async () => {
  const { post, local, keelson, lastRun } = await openTwo(
    [(response) => response.writeHead(503).end()],
    { useModel: "small" },
  );

  expect((await post(CHAT, { ...ASKING[CHAT], model: "big" })).status).toBe(200);
  expect(local.requests).toMatchObject([{ body: { model: "small" } }]);
  expect(await lastRun()).toMatchObject({ routes: ["home"], model: "small" });
  const { journal, database } = keelson.stores;
  const { items } = await journal.query(
    database,
    { projects: "all", sensitivity: "secret" },
    { types: ["run.model_answered"], limit: 9 },
  );
  expect(items).toMatchObject([{ payload: { plan: { routes: ["cloud", "home"], skipped: [] } } }]);
});

it("never falls back once bytes have gone out", async () => {
  const { post, local } = await openTwo([
    { text: "Half", upTo: 2, andThen: (response) => response.destroy() },
  ]);
  expect(await (await post(CHAT, { ...ASKING[CHAT], stream: true })).text()).toMatch(
    /Half.*broke off/s,
  );
  expect(local.requests).toEqual([]);
});

it("sends a model to the provider that lists it, and lists them all", async () => {
  const { post, url, key, cloud, local } = await openTwo();
  await post(CHAT, { ...ASKING[CHAT], model: "small" });
  expect([cloud.requests.length, local.requests.length]).toEqual([0, 1]);

  const { data } = await (
    await fetch(`${url}/v1/models`, { headers: { "x-api-key": key } })
  ).json();
  expect(data.map(({ id }) => id)).toEqual(["m", "big", "small"]);
});

it("keeps a conversation local from the moment that it has private text, even when that provider is down", async () => {
  const { post, keelson, cloud, local } = await openTwo();
  await keelson.remember({ text: "Say hello only after the insulin.", sensitivity: "private" });
  const { key } = await keelson.keyCreate({ name: "home", sensitivity: "private" });
  const ask = (conversation, more) =>
    post(CHAT, ASKING[CHAT], {
      headers: {
        authorization: `Bearer ${key}`,
        "x-keelson-conversation": conversation,
        ...more,
      },
    });

  await ask("a", { "x-keelson-recall": "true" });
  await ask("a");
  await ask("b", { "x-keelson-sensitivity": "private" });
  expect([cloud.requests.length, local.requests.length]).toEqual([0, 3]);
  expect(local.requests[0].text).toContain("insulin");

  local.stop();
  expect((await ask("a")).status).toBe(503);
  expect(cloud.requests).toEqual([]);
});

it("recalls nothing private into a conversation that has no name, and embeds no private text elsewhere", async () => {
  const embedded = [];
  const embedder = {
    name: "e",
    local: false,
    embed: async (texts) => texts.map((text) => embedded.push(text) && [1, 0]),
  };
  const { baseUrl, requests } = await modelServer(hello);
  const { post, keelson } = await openGateway([], {
    embedder,
    providers: [{ name: "local", baseUrl, local: true }],
  });
  await keelson.remember({ text: "Say hello only after the insulin.", sensitivity: "private" });
  await keelson.remember({ text: "Tea is at five." });
  await keelson.reindex();
  const { key } = await keelson.keyCreate({ name: "home", sensitivity: "private" });
  const headers = { authorization: `Bearer ${key}`, "x-keelson-recall": "true" };

  await post(CHAT, ASKING[CHAT], { headers });
  await post(
    CHAT,
    { messages: [{ role: "user", content: "Hello, insulin?" }] },
    { headers: { ...headers, "x-keelson-sensitivity": "private" } },
  );
  expect(requests.map(({ text }) => text.includes("after the insulin"))).toEqual([false, true]);
  expect(embedded.join()).toMatch(/Tea.*Hello/s);
  expect(embedded.join()).not.toContain("insulin");
});

it("recalls nothing private where no provider is local", async () => {
  const { post, keelson, requests } = await openGateway(hello);
  await keelson.remember({ text: "Say hello only after the insulin.", sensitivity: "private" });
  const { key } = await keelson.keyCreate({ name: "home", sensitivity: "private" });
  await post(CHAT, ASKING[CHAT], {
    headers: { authorization: `Bearer ${key}`, "x-keelson-recall": "true" },
  });
  expect(requests[0].body).toEqual(ASKING[CHAT]);
});

it("says what to do when there is no provider, and tells the client not to retry", async () => {
  const response = await (await openGateway([], { providers: [] })).post(CHAT, ASKING[CHAT]);
  expect([response.status, response.headers.get("x-should-retry")]).toEqual([503, "false"]);
  expect((await response.json()).error.message).toContain("--upstream");
});
