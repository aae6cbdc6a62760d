import { join } from "node:path";
import { definePolicy } from "@keelson/runtime";
import { modelServer, tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";
import { CLIENTS } from "../testing/clients.ts";
import { openGateway } from "../testing/open-gateway.ts";

const weather = (city) => ({ name: "weather", arguments: { city } });
const policy = definePolicy({
  version: 1,
  promoteReadOnlyMacros: true,
  tools: { weather: { effect: "read" } },
});

/** It asks about a city, and then about each town that the answer names. */
function forecaster(body) {
  const text = JSON.stringify(body);
  const [city] = /city\d+/.exec(text) ?? [];
  if (!city || text.includes("Dry in")) return { text: "Dry all round." };
  return {
    calls: text.includes("north")
      ? [weather(`${city}north`), weather(`${city}south`)]
      : [weather(city)],
  };
}
const answer = (_, { city }) =>
  JSON.stringify(
    /\d$/.test(city)
      ? { near: [`${city}north`, `${city}south`] }
      : { near: [], sky: `Dry in ${city}` },
  );

it("answers for the model with a promoted macro's calls, in each protocol, where the route and the request let it", {
  timeout: 120_000,
}, async () => {
  const { baseUrl, requests } = await modelServer(forecaster);
  const database = join(tempFolder(), "keelson.db");
  const open = (macros) =>
    openGateway([], {
      database,
      policy,
      canary: { share: 0.5, margin: 0.25 },
      background: false,
      providers: [{ name: "up", baseUrl, apis: ["chat", "responses", "messages"], macros }],
    });
  const gateway = await open(true);
  const { keelson, lastRun, post, errors } = gateway;
  let cities = 0;
  async function converse(
    client = "openai, Chat Completions",
    isStreamed = false,
    through = gateway,
  ) {
    const [asked, ran] = [requests.length, []];
    const say = CLIENTS[client](
      through,
      isStreamed,
      (...call) => ran.push(call) && answer(...call),
    );
    expect([await say(`How is city${++cities}?`), ran.length]).toEqual(["Dry all round.", 3]);
    await keelson.runsReport({ id: (await lastRun()).id, outcome: "success", verifier: "station" });
    return requests.length - asked;
  }

  for (let run = 0; run < 6; run += 1) expect(await converse()).toBe(3);
  await keelson.macroMine();
  const { id } = await keelson.promotionPropose({ kind: "macro", name: "after-weather" });
  while ((await keelson.promotionShow({ id })).stage !== "production" && cities < 150) {
    await converse();
    await keelson.promotionAdvance({ id });
  }

  for (const isStreamed of [false, true])
    for (const client of [
      "openai, Chat Completions",
      "@anthropic-ai/sdk",
      "ai, Chat Completions",
      "ai, Messages",
    ])
      expect(await converse(client, isStreamed), client).toBe(2);
  expect(await lastRun()).toMatchObject({
    macros: ["after-weather"],
    requests: [{ outcome: "answered" }, { outcome: "macro" }, { outcome: "answered" }],
    calls: Array(3).fill({ outcome: "done", verdict: { verdict: "allow" } }),
  });
  expect(await converse("openai, Responses")).toBe(3);
  expect(await converse(undefined, false, await open(undefined))).toBe(3);

  async function ownCalls(fields) {
    const [asked, city] = [requests.length, `city${++cities}`];
    const input = [
      { role: "user", content: `How is ${city}?` },
      { type: "function_call", call_id: "a", name: "weather", arguments: JSON.stringify({ city }) },
      { type: "function_call_output", call_id: "a", output: answer("", { city }) },
    ];
    const tools = [{ type: "function", name: "weather" }];
    const { output } = await (
      await post("/v1/responses", { model: "m", store: false, input, tools, ...fields })
    ).json();
    return requests.length === asked ? output.length : 0;
  }
  expect([await ownCalls({}), await ownCalls({ parallel_tool_calls: false })]).toEqual([2, 1]);
  for (const fields of [{ tool_choice: "none" }, { tools: [] }, { store: true }])
    expect(await ownCalls(fields)).toBe(0);
  expect(errors).toEqual([]);
});
