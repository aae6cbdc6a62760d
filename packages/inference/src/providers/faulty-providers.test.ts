import { Readable } from "node:stream";
import { httpServer, modelServer } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { anthropicEngine } from "../anthropic/anthropic-engine.js";
import { openAiEmbedder } from "../openai/openai-embedder.js";
import { openAiEngine } from "../openai/openai-engine.js";
import { routedEngine } from "../routing/routed-engine.js";
import { scriptedEngine } from "../scripted/scripted-engine.js";

const hello = { messages: [{ role: "user", text: "Hello." }], tools: [] };
const saying = (body) => (response) =>
  response.end(typeof body === "string" ? body : JSON.stringify(body));
const completion = (choice, usage) =>
  saying({ choices: [{ message: { content: "Hi." }, ...choice }], usage });

async function ask(reply, options = {}, engine = openAiEngine) {
  const { baseUrl } = await modelServer([reply]);
  return engine({ baseUrl, model: "m", retries: 0, ...options }).complete(hello);
}

function trickle(response, status = 200) {
  response.writeHead(status);
  const dripping = setInterval(() => response.write(" "), 10);
  response.on("close", () => clearInterval(dripping));
}

describe("a provider that does not finish", () => {
  it.each([200, 500])("is given up on though it trickles, with the status %s", async (status) => {
    await expect(
      ask((response) => trickle(response, status), { timeoutMs: 300 }),
    ).rejects.toMatchObject({ code: "model_silent" });
  });

  it("is cut off before an endless reply fills the memory", async () => {
    function* endless() {
      for (const block = Buffer.alloc(2 ** 20, "a"); ; ) yield block;
    }
    await expect(ask((response) => Readable.from(endless()).pipe(response))).rejects.toMatchObject({
      code: "model_reply_invalid",
      message: expect.stringContaining("over 256 million characters"),
    });
  });

  it("is said to have broken off, and the next one answers", async () => {
    const { baseUrl } = await modelServer(
      () => (response) => response.write('{"choices":', () => response.destroy()),
    );
    const broken = openAiEngine({ baseUrl, model: "m", retries: 0 });

    await expect(broken.complete(hello)).rejects.toThrow(/broke off its reply/);
    expect(
      await routedEngine([broken, scriptedEngine([{ text: "Next." }])]).complete(hello),
    ).toMatchObject({ text: "Next." });
  });

  it("does not hold up a request with a list of models that never ends", async () => {
    const { url } = await httpServer(({ method }, response) =>
      method === "GET" ? trickle(response) : completion()(response),
    );
    const engine = routedEngine([openAiEngine({ baseUrl: url, model: "m" }), scriptedEngine([])]);
    expect(await engine.complete(hello)).toMatchObject({ text: "Hi." });
  });
});

describe("a provider that misreports", () => {
  it.each([
    [-5000, 10],
    [10, 1e15],
    [0, 0],
    ["10", 10],
    [1.5, 10],
  ])("has the counts %j and %j taken as untold", async (input, output) => {
    const reply = await ask(completion({}, { prompt_tokens: input, completion_tokens: output }));
    expect([reply.text, reply.usage]).toEqual(["Hi.", undefined]);
  });

  it("cannot give tokens back through Anthropic's counts", async () => {
    const message = {
      content: [],
      stop_reason: "end_turn",
      usage: { input_tokens: -9, output_tokens: 1 },
    };
    expect((await ask(saying(message), {}, anthropicEngine)).usage).toBeUndefined();
  });

  it.each(["error", "abort"])(
    "has a reply that ended in %s taken as cut off",
    async (finish_reason) => {
      expect(await ask(completion({ finish_reason }))).toMatchObject({ cutOff: true });
    },
  );

  it("has its error passed on from a reply with the status 200, without the key", async () => {
    await expect(
      ask(saying({ error: { message: "No credit on sk-1." } }), { apiKey: "sk-1" }),
    ).rejects.toMatchObject({
      code: "model_refused",
      message: expect.stringContaining("No credit on [key]."),
    });
  });

  it("does not get to give two calls one id", async () => {
    const call = { id: "same", function: { name: "look" } };
    const { calls } = await ask(completion({ message: { tool_calls: [call, call] } }));
    expect(calls.map(({ id }) => id)).toEqual(["same", "call_1_1"]);
  });

  it.each([
    [/one vector for each text/, [{ index: 0, embedding: [1] }]],
    [/vectors of one size/, [[1], [1, 2], [1]].map((embedding, index) => ({ index, embedding }))],
    [/an index of its own/, [0, 1, 1].map((index) => ({ index, embedding: [1] }))],
    [/must be a number/, [0, 1, 2].map((index) => ({ index, embedding: [null] }))],
  ])("has its embeddings refused: %s", async (message, data) => {
    const { baseUrl } = await modelServer([saying({ data })]);
    await expect(
      openAiEmbedder({ baseUrl, model: "m" }).embed(["a", "b", "c"], "document"),
    ).rejects.toMatchObject({
      code: "model_reply_invalid",
      message: expect.stringMatching(message),
    });
  });
});

it("keeps every digit of a long id in a call, from Anthropic and back to it", async () => {
  const input = '{"id":12345678901234567891}';
  const reply = saying(
    `{"stop_reason":"tool_use","content":[{"type":"tool_use","id":"c","name":"look","input":${input}}]}`,
  );
  const { baseUrl, requests } = await modelServer([reply, reply]);
  const engine = anthropicEngine({ baseUrl, model: "m" });

  const { calls } = await engine.complete(hello);
  await engine.complete({
    ...hello,
    messages: [...hello.messages, { role: "assistant", text: "", calls }],
  });
  expect(calls[0].arguments).toBe(input);
  expect(requests[1].text).toContain(input);
});

it("names a base URL or a key that cannot be one", async () => {
  expect(() => openAiEngine({ baseUrl: "127.0.0.1/v1", model: "m" })).toThrow(
    /baseUrl must be a URL/,
  );
  await expect(ask(completion(), { apiKey: "sk-…" })).rejects.toMatchObject({
    code: "endpoint_invalid",
  });
  expect(await ask(completion(), { apiKey: "sk-1\n" })).toMatchObject({ text: "Hi." });
});

it("does not keep a circuit open for as long as the clock was set back", async () => {
  let [time, isDown] = [Date.UTC(2030, 0), true];
  const { baseUrl } = await modelServer(() =>
    isDown ? (response) => response.writeHead(500).end() : { text: "Back." },
  );
  const engine = routedEngine([openAiEngine({ baseUrl, model: "m", retries: 0 })], () => time);
  for (let tried = 0; tried < 5; tried += 1) await engine.complete(hello).catch(() => {});

  [time, isDown] = [Date.UTC(2026, 0), false];
  expect(await engine.complete(hello)).toMatchObject({ text: "Back." });
});
