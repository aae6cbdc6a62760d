import { httpServer, modelServer } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { openAiEngine } from "../openai/openai-engine.js";
import { discoverModels } from "../providers/discover-models.js";
import { scriptedEngine } from "../scripted/scripted-engine.js";
import { planRoutes } from "./plan.js";
import { routedEngine } from "./routed-engine.js";

describe("a plan", () => {
  const routes = [
    { name: "a", apis: ["chat", "responses"] },
    { name: "b", apis: ["chat"], local: true, contextTokens: 100 },
  ];
  const facts = (a, b) => ({
    discovered: new Map(Object.entries({ a, b }).filter(([, known]) => known)),
  });

  it.each([
    ["takes every fit route, in order", {}, {}, "a b"],
    ["keeps to the API", { api: "responses" }, {}, "a b:api"],
    ["keeps private text local", { sensitivity: "private" }, {}, "b a:not_local"],
    ["minds a stated context", { tokens: 101 }, {}, "a b:context"],
    ["minds a discovered one", {}, facts([{ id: "m", contextTokens: 9 }]), "b a:context"],
    ["prefers what is stated", {}, facts(undefined, [{ id: "m", contextTokens: 9 }]), "a b"],
    ["minds the budget", { tokensLeft: 9 }, {}, "a:budget b:budget"],
    [
      "needs tools where there are some",
      { tools: true },
      facts([{ id: "m:latest", tools: false }]),
      "b a:tools",
    ],
    ["leaves a failing route alone", {}, { failing: new Set("a") }, "b a:failing"],
    ["goes where the model is listed", {}, facts([{ id: "x" }], [{ id: "m" }]), "b a:model"],
    ["tries everywhere a name that nobody lists", {}, facts([{ id: "x" }], []), "a b"],
    ["stays with the route that holds the conversation", { heldBy: "b" }, {}, "b a:elsewhere"],
  ])("%s", (_, need, conditions, expected) => {
    const plan = planRoutes(
      routes,
      { api: "chat", model: "m", sensitivity: "internal", tokens: 10, ...need },
      { failing: new Set(), discovered: new Map(), ...conditions },
    );
    expect(
      [...plan.routes, ...plan.skipped.map(({ route, reason }) => `${route}:${reason}`)].join(" "),
    ).toBe(expected);
  });
});

const hello = { messages: [{ role: "user", text: "Hello." }], tools: [] };
const refusing = (status, headers) => (response) => response.writeHead(status, headers).end("{}");

describe("retries", () => {
  async function tries(...replies) {
    const { baseUrl, requests } = await modelServer([...replies, { text: "Hi." }]);
    const outcome = await openAiEngine({ baseUrl, model: "m" })
      .complete(hello)
      .then(
        ({ text }) => text,
        ({ code }) => code,
      );
    return [outcome, requests.length];
  }
  const soon = { "retry-after": "0" };

  it.each([
    ["follow a busy or failing provider", [refusing(429, soon), refusing(500, soon)], ["Hi.", 3]],
    ["follow a dropped connection", [(response) => response.destroy()], ["Hi.", 2]],
    [
      "stop after two",
      [500, 500, 500].map((status) => refusing(status, soon)),
      ["model_refused", 3],
    ],
    ["do not follow a mistake in the request", [refusing(400)], ["model_input_refused", 1]],
    [
      "do not come before a late Retry-After",
      [refusing(429, { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" })],
      ["model_refused", 1],
    ],
    [
      "do not follow a redirect",
      [refusing(307, { location: "/v1/chat/completions" })],
      ["model_refused", 1],
    ],
  ])("%s", async (_, replies, expected) => expect(await tries(...replies)).toEqual(expected));

  it("wait for as long as Retry-After says", async () => {
    const { baseUrl, requests } = await modelServer([
      refusing(429, { "retry-after": "15" }),
      { text: "Hi." },
    ]);
    const signal = AbortSignal.timeout(600);
    await expect(
      openAiEngine({ baseUrl, model: "m" }).complete({ ...hello, signal }),
    ).rejects.toMatchObject({ name: "TimeoutError" });
    expect(requests.length).toBeLessThan(2);
  });
});

it("opens a circuit after five failures, and closes it once a later request succeeds", async () => {
  let [time, isDown] = [0, true];
  const { baseUrl, requests } = await modelServer(() =>
    isDown ? refusing(500) : { text: "First." },
  );
  const engine = routedEngine(
    [openAiEngine({ baseUrl, model: "m", retries: 0 }), scriptedEngine([{ text: "Second." }])],
    () => time,
  );

  for (let tried = 0; tried < 5; tried += 1)
    expect(await engine.complete(hello)).toMatchObject({
      text: "Second.",
      plan: { routes: ["m", "scripted"] },
    });
  expect((await engine.complete(hello)).plan.skipped).toEqual([{ route: "m", reason: "failing" }]);
  expect(requests).toHaveLength(5);

  [time, isDown] = [30_000, false];
  expect(await engine.complete(hello)).toMatchObject({ text: "First.", route: "m" });
});

it("tries the only route again after a second, though its circuit is open", async () => {
  let time = 0;
  const { baseUrl, requests } = await modelServer(() =>
    time > 0 ? { text: "Back." } : refusing(500),
  );
  const engine = routedEngine([openAiEngine({ baseUrl, model: "m", retries: 0 })], () => time);
  for (let tried = 0; tried < 7; tried += 1) await engine.complete(hello).catch(() => {});
  expect(requests).toHaveLength(5);
  time = 1000;
  expect((await engine.complete(hello)).text).toBe("Back.");
});

it("discovers what each kind of server says of its models", async () => {
  const data = [
    { id: "vllm", max_model_len: 1 },
    { id: "anthropic", max_input_tokens: 2 },
    { id: "router", context_length: 3, supported_parameters: ["tools"] },
    { id: "llama", meta: { n_ctx: 4, n_ctx_train: 99 } },
    { id: "ollama", owned_by: "library" },
    { id: "plain", max_model_len: null },
  ];
  const answers = { "/v1/models": { data }, "/api/show": { capabilities: ["completion"] } };
  const { url } = await httpServer((request, response) =>
    response.end(JSON.stringify(answers[request.url])),
  );

  expect(await discoverModels({ baseUrl: `${url}/v1` }, "openai")).toEqual([
    { id: "vllm", contextTokens: 1 },
    { id: "anthropic", contextTokens: 2 },
    { id: "router", contextTokens: 3, tools: true },
    { id: "llama", contextTokens: 4 },
    { id: "ollama", tools: false },
    { id: "plain" },
  ]);
});
