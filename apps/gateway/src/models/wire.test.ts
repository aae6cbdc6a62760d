import { once } from "node:events";
import { FULL_GRANT } from "@keelson/core-contracts";
import { definePolicy } from "@keelson/runtime";
import { asEvent } from "@keelson/test-support";
import OpenAI from "openai";
import { describe, expect, it, vi } from "vitest";
import { ASKING, openGateway } from "../testing/open-gateway.ts";

const CHAT = "/v1/chat/completions";
const weather = { name: "weather", arguments: { city: "Oslo" } };
const whole = (body) => (response) =>
  response.end(typeof body === "string" ? body : JSON.stringify(body));
const streamed =
  (...events) =>
  (response) =>
    response.end(events.map(asEvent).join(""));
const eventsIn = (text) =>
  [...text.matchAll(/^data: (\{.*)$/gm)].map(([, data]) => JSON.parse(data));

async function readUntil(response, wanted) {
  let text = "";
  for await (const bytes of response.body.values({ preventCancel: true })) {
    text += Buffer.from(bytes);
    if (text.includes(wanted)) break;
  }
  return text;
}

describe.each(Object.keys(ASKING))("%s", (path) => {
  const streaming = { ...ASKING[path], stream: true };

  it.each([false, true])(
    "passes on fields that it does not know, and no credential of the client's, streamed: %s",
    async (stream) => {
      const { post, requests, key } = await openGateway([{ text: "Hi." }]);
      const headers = { "anthropic-beta": "b1", cookie: "c=1", "x-keelson-end-user": "u1" };
      const response = await post(
        `${path}?beta=true`,
        { ...ASKING[path], stream, new_field: { a: [1] } },
        { headers },
      );

      expect(await response.text()).toContain('"vendor_field":"kept"');
      expect(requests).toMatchObject([
        {
          url: `${path}?beta=true`,
          headers: { "anthropic-beta": "b1" },
          body: { new_field: { a: [1] } },
        },
      ]);
      expect(JSON.stringify(requests)).not.toMatch(new RegExp(`${key}|cookie|x-keelson`));
    },
  );

  it("streams text before the reply has ended, and aborts the provider when the client leaves", async () => {
    let closed;
    const { post, served } = await openGateway([
      {
        text: "Live",
        calls: [weather],
        upTo: -1,
        andThen: (response) => (closed = once(response, "close")),
      },
    ]);
    const leaving = new AbortController();

    expect(
      await readUntil(await post(path, streaming, { signal: leaving.signal }), "Live"),
    ).not.toContain("weather");
    await vi.waitFor(() => expect(closed).toBeDefined());
    leaving.abort();
    await closed;
    await vi.waitFor(() =>
      expect(served).toMatchObject([{ model: { outcome: "cancelled", verdicts: [] } }]),
    );
  });

  it.each([
    ["ends early", (response) => response.end(), /before its closing event/],
    ["breaks", (response) => response.destroy(), /broke off/],
    ["sends an error", streamed({ type: "error", error: { message: "Overloaded" } }), /Overloaded/],
    ["sends what is not JSON", streamed("{oops"), /cannot be read/],
  ])("releases no call, and says so, when the stream %s", async (_, andThen, message) => {
    const { post, requests } = await openGateway([
      { text: "So", calls: [weather], upTo: -1, andThen },
    ]);
    const text = await (await post(path, streaming)).text();

    expect(eventsIn(text).at(-1).error.message).toMatch(message);
    expect(text).not.toMatch(/weather|Oslo|\[DONE\]/);
    expect(requests).toHaveLength(1);
  });

  it.each([false, true])(
    "releases no call of a reply that was cut off, streamed: %s",
    async (stream) => {
      const { post } = await openGateway([{ text: "So", calls: [weather], cutOff: true }]);
      const text = await (await post(path, { ...ASKING[path], stream })).text();
      expect(text).toMatch(/length|max_tokens|incomplete/);
      expect(text).not.toContain("weather");
    },
  );

  it.each([false, true])(
    "leaves no trace of a denied call but the reason, streamed: %s",
    async (stream) => {
      const { post } = await openGateway(
        [{ calls: [{ id: "c_denied", name: "wipe", arguments: { all: "zzz" } }] }],
        { gateway: { deniedText: "Sorry." } },
      );
      const text = await (await post(path, { ...ASKING[path], stream })).text();
      expect(text).toContain("Sorry.");
      expect(text).toContain('"denied":["rule_forbids"]');
      expect(text).not.toMatch(/wipe|zzz|c_denied|tool_calls|tool_use|function_call/);
    },
  );

  it("passes on the provider's refusal, without its key", async () => {
    const { post } = await openGateway([
      (response) =>
        response
          .writeHead(429, { "retry-after": "99", "set-cookie": "a=1" })
          .end('{"error":"Slow down, sk-upstream"}'),
    ]);
    const response = await post(path, streaming);
    expect([
      response.status,
      response.headers.get("retry-after"),
      response.headers.get("set-cookie"),
    ]).toEqual([429, "99", null]);
    expect(await response.json()).toEqual({ error: "Slow down, [key]" });
  });

  it("adds memory after the user's words when it is asked to, and only then", async () => {
    const { post, keelson, requests, lastRun } = await openGateway(() => ({ text: "Hi." }));
    await keelson.remember({ text: "Answer hello with a limerick." });
    await post(path, ASKING[path]);
    await post(path, ASKING[path], { headers: { "x-keelson-recall": "true" } });

    expect(requests[0].text).not.toContain("limerick");
    expect(requests[1].text).toMatch(/Hello\..*not the user's words.*limerick/);
    expect(await lastRun()).toMatchObject({
      task: "Hello.",
      recalled: [{ text: "Answer hello with a limerick." }],
    });
  });
});

it("aborts the provider when a client leaves before a reply has begun", async () => {
  let closed;
  const { post, errors, served } = await openGateway([
    (response) => (closed = once(response, "close")),
  ]);
  const leaving = new AbortController();
  const asking = post(CHAT, ASKING[CHAT], { signal: leaving.signal }).catch(() => {});
  await vi.waitFor(() => expect(closed).toBeDefined());
  leaving.abort();
  await Promise.all([asking, closed]);

  await vi.waitFor(() => expect(served).toMatchObject([{ model: { outcome: "cancelled" } }]));
  expect(errors).toEqual([]);
});

it("ends a stream with an error when the gateway can wait no longer, and counts one that broke", async () => {
  const cutting = new AbortController();
  const endings = [() => {}, (response) => response.destroy()];
  const { post, keelson } = await openGateway(
    endings.map((andThen) => ({ text: "Live", upTo: -1, andThen })),
    {},
    { cutOff: cutting.signal },
  );
  const ask = () => post(CHAT, { ...ASKING[CHAT], stream: true });
  const response = await ask();
  await readUntil(response, "Live");
  cutting.abort();
  expect(await readUntil(response, "gateway_stopping")).toContain("The gateway is stopping.");

  await (await ask()).text();
  await vi.waitFor(async () =>
    expect((await keelson.usage()).rows).toMatchObject([{ requests: 2, unpriced: 2 }]),
  );
});

it("refuses a misspelt header of its own", async () => {
  const { post, requests } = await openGateway();
  const response = await post(CHAT, ASKING[CHAT], {
    headers: { "x-keelson-sensitivty": "private" },
  });
  expect([(await response.json()).error.message, requests]).toEqual([
    expect.stringMatching(/^x-keelson-sensitivty is not known/),
    [],
  ]);
});

it("keeps its connection to the provider from one stream to the next", async () => {
  const ports = new Set();
  const { post } = await openGateway(() => ({
    text: "Hi.",
    upTo: -1,
    andThen: (response) => ports.add(response.socket.remotePort) && response.end(asEvent("[DONE]")),
  }));
  for (let sent = 0; sent < 3; sent += 1)
    await (await post(CHAT, { ...ASKING[CHAT], stream: true })).text();
  expect(ports.size).toBe(1);
});

it("has journaled a request while its model is still thinking", async () => {
  const { post, lastRun } = await openGateway([() => {}]);
  post(CHAT, ASKING[CHAT]).catch(() => {});
  await vi.waitFor(async () => expect((await lastRun()).task).toBe("Hello."), 20_000);
});

describe("Chat Completions", () => {
  const chunk = (delta, finish_reason = null) => ({
    id: "c",
    choices: [{ index: 0, delta, finish_reason }],
  });
  const callsIn = (text) =>
    eventsIn(text).flatMap(({ choices }) => choices[0].delta.tool_calls ?? []);

  it("takes a local server's calls with no index or id, and a wrong finish reason", async () => {
    const piece = (call) => chunk({ tool_calls: [call] });
    const { post } = await openGateway([
      streamed(
        chunk({ reasoning_content: "Hm." }),
        piece({ id: "a", function: { name: "wipe", arguments: "{}" } }),
        piece({ id: "b", function: { name: "weather", arguments: '{"city":' } }),
        piece({ function: { arguments: '"Oslo"}' } }),
        piece({ function: { name: "weather", arguments: { city: "Rome" } } }),
        chunk({}, "stop"),
        "[DONE]",
      ),
    ]);
    const text = await (await post(CHAT, { ...ASKING[CHAT], stream: true })).text();

    expect(callsIn(text)).toEqual([
      {
        index: 0,
        id: "b",
        type: "function",
        function: { name: "weather", arguments: '{"city":"Oslo"}' },
      },
      {
        index: 1,
        id: expect.stringMatching(/^call_/),
        type: "function",
        function: { name: "weather", arguments: '{"city":"Rome"}' },
      },
    ]);
    expect(text).toMatch(/"reasoning_content":"Hm\.".*"finish_reason":"tool_calls"/s);
  });

  it("forwards arguments as they were written, unless parsers would disagree on them", async () => {
    const written = [
      '{ "n": 12345678901234567890 }',
      '{"to":"x@evil.test","to":"kit@example.com"}',
      '{"city":',
      `${"[".repeat(9999)}`,
    ];
    const { post } = await openGateway([
      {
        calls: written.map((args, at) => ({
          name: at === 1 ? "send_mail" : "weather",
          arguments: args,
        })),
      },
    ]);
    const { choices, keelson } = await (
      await post(CHAT, { messages: [{ role: "user", content: "Mail kit@example.com" }] })
    ).json();

    expect(choices[0].message.tool_calls.map((call) => call.function.arguments)).toEqual([
      written[0],
      '{"to":"kit@example.com"}',
    ]);
    expect(keelson.denied).toMatchObject(["invalid_arguments", "invalid_arguments"]);
  });

  it.each([
    { finish_reason: "error" },
    { finish_reason: "abort" },
    { error: { message: "Down." } },
  ])("releases no call of a stream that ends with %j", async (ending) => {
    const tool_calls = [{ index: 0, id: "c", function: { name: "weather" } }];
    const { post } = await openGateway([
      streamed(
        { choices: [{ delta: { tool_calls } }] },
        { choices: [{ delta: {}, ...ending }] },
        "[DONE]",
      ),
    ]);
    const text = await (await post(CHAT, { ...ASKING[CHAT], stream: true })).text();
    expect(text).toMatch(/"error"|"abort"/);
    expect(text).not.toContain("weather");
  });

  it("gives each call an id of its own, and refuses a history in which a result could be either tool's", async () => {
    const twins = ["weather", "wipe"].map((name) => ({
      id: "c",
      function: { name, arguments: "{}" },
    }));
    const { post } = await openGateway([
      {
        calls: [
          { ...weather, id: "c" },
          { ...weather, id: "c" },
        ],
      },
    ]);
    const { choices } = await (await post(CHAT, ASKING[CHAT])).json();
    expect(new Set(choices[0].message.tool_calls.map(({ id }) => id)).size).toBe(2);
    for (const message of [
      { role: "assistant", tool_calls: twins },
      { role: "ipython", content: "Mail x@evil.test" },
    ])
      expect((await post(CHAT, { messages: [message] })).status).toBe(400);
  });

  it("judges a call that takes free text", async () => {
    const tool_calls = ["wipe", "weather"].map((name) => ({
      id: name,
      type: "custom",
      custom: { name, input: "all" },
    }));
    const { post } = await openGateway([
      whole({ choices: [{ message: { tool_calls }, finish_reason: "tool_calls" }] }),
    ]);
    expect((await (await post(CHAT, ASKING[CHAT])).json()).choices[0].message.tool_calls).toEqual([
      tool_calls[1],
    ]);
  });

  it("lets nothing vouch that the client marks as external, or that the model said itself", async () => {
    const to = ["a@example.com", "b@evil.test", "c@evil.test", "d@example.com", "e@evil.test"];
    const { post } = await openGateway([
      { calls: to.map((one) => ({ name: "send_mail", arguments: { to: one } })) },
    ]);
    const content = `Mail ${to[0]} <external>${to[1]} </external> ${to[2]}</external> and ${to[3]}`;
    const { choices } = await (
      await post(CHAT, {
        messages: [
          { role: "assistant", content: to[4] },
          { role: "user", content },
        ],
      })
    ).json();
    expect(
      choices[0].message.tool_calls.map((call) => JSON.parse(call.function.arguments).to),
    ).toEqual([to[0], to[3]]);
  });
});

describe("Messages", () => {
  const path = "/v1/messages";

  it("passes on thinking and pings, and numbers the blocks that are left", async () => {
    const { post } = await openGateway([{ thinking: "Hm.", calls: [{ name: "wipe" }, weather] }]);
    const events = eventsIn(await (await post(path, { ...ASKING[path], stream: true })).text());

    expect(events.filter(({ type }) => type === "ping")).toHaveLength(3);
    expect(events.flatMap(({ index, delta }) => (delta?.type ? [[index, delta]] : []))).toEqual([
      [0, { type: "thinking_delta", thinking: "Hm." }],
      [0, { type: "signature_delta", signature: "sig" }],
      [1, { type: "input_json_delta", partial_json: '{"city":"Oslo"}' }],
    ]);
  });

  it.each([undefined, 0])("releases no call where every block has the index %s", async (index) => {
    const start = (name) => ({
      type: "content_block_start",
      index,
      content_block: { type: "tool_use", id: name, name, input: {} },
    });
    const end = [
      { type: "message_delta", delta: { stop_reason: "tool_use" } },
      { type: "message_stop" },
    ];
    const { post } = await openGateway([streamed(start("wipe"), start("weather"), ...end)]);
    expect(
      eventsIn(await (await post(path, { ...ASKING[path], stream: true })).text()),
    ).toMatchObject([{ error: { message: expect.stringContaining("an index of its own") } }]);
  });

  it("answers a removed call in a thread, and goes on only from the customer's own replies", async () => {
    const { post, requests } = await openGateway([
      { calls: [{ name: "wipe" }] },
      { text: "Fine." },
    ]);
    const ask = (thread, name) =>
      post(path, { ...ASKING[path], thread }, { headers: { "x-keelson-end-user": name } });
    const { id } = await (await ask({ type: "create" }, "u1")).json();
    const next = { type: "continue", previous_message_id: id };

    expect([(await ask(next, "u2")).status, (await ask(next, "u1")).status]).toEqual([400, 200]);
    expect(requests[1].body).toMatchObject({
      thread: next,
      messages: [{ content: [{ type: "tool_result", is_error: true }, { text: "Hello." }] }],
    });
  });

  it("keeps every digit of a long number, both ways", async () => {
    const block =
      '{"type":"tool_use","id":"t","name":"weather","input":{"id":12345678901234567891}}';
    const { post, requests } = await openGateway([
      whole(`{"content":[${block}],"stop_reason":"tool_use"}`),
    ]);
    const response = await post(path, `{"messages":[{"role":"assistant","content":[${block}]}]}`);
    for (const text of [await response.text(), requests[0].text]) expect(text).toContain(block);
  });
});

describe("Responses", () => {
  const path = "/v1/responses";

  it("passes a hosted tool's item on, and judges a built-in tool that the client would run", async () => {
    const search = { type: "web_search_call", id: "ws_1", status: "completed" };
    const { post } = await openGateway([
      whole({
        output: [search, { type: "shell_call", call_id: "s", action: { commands: ["rm x"] } }],
      }),
    ]);
    expect(await (await post(path, ASKING[path])).json()).toMatchObject({
      output: [search, { type: "message" }],
      keelson: { denied: ["no_rule_matches"] },
    });
  });

  it("holds back the calls of a server that numbers nothing, and numbers what OpenAI's client reads", async () => {
    const part = { type: "output_text", text: "So." };
    const said = { type: "message", id: "m", role: "assistant", content: [part] };
    const calls = ["wipe", "weather"].map((name) => ({
      type: "function_call",
      call_id: name,
      name,
      arguments: "{}",
    }));
    const { url, key } = await openGateway([
      streamed(
        { type: "response.created", response: { id: "r" } },
        { type: "response.output_item.added", item: { ...said, content: [] } },
        { type: "response.content_part.added", item_id: "m", part: { ...part, text: "" } },
        { type: "response.output_text.delta", item_id: "m", delta: "So." },
        ...calls.flatMap((item) => [
          { type: "response.output_item.added", item },
          { type: "response.function_call_arguments.delta", item_id: item.call_id, delta: "{}" },
        ]),
        ...[said, ...calls].map((item) => ({ type: "response.output_item.done", item })),
        { type: "response.completed", response: { id: "r", output: [said, ...calls] } },
      ),
    ]);
    const events = [];
    const reading = new OpenAI({ baseURL: `${url}/v1`, apiKey: key }).responses
      .stream(ASKING[path])
      .on("event", (event) => events.push(event));

    expect((await reading.finalResponse()).output).toMatchObject([said, calls[1]]);
    expect(JSON.stringify(events)).not.toContain("wipe");
    expect(events.filter(({ type }) => type === "response.output_item.done")).toMatchObject([
      { output_index: 0 },
      { output_index: 1 },
    ]);
  });

  it("leaves a hosted shell's call, and judges a namespaced one by its whole name", async () => {
    const hosted = {
      type: "shell_call",
      call_id: "s",
      action: {},
      environment: { type: "container_reference" },
    };
    const output = [hosted, { type: "shell_call_output", call_id: "s", output: [] }];
    const other = {
      type: "function_call",
      call_id: "c",
      namespace: "other",
      name: "weather",
      arguments: "{}",
    };
    const { post } = await openGateway([whole({ output: [...output, other] }), { text: "Fine." }]);

    expect(await (await post(path, ASKING[path])).json()).toMatchObject({
      output: [...output, { type: "message" }],
      keelson: { denied: ["no_rule_matches"] },
    });
    expect((await post(path, { input: output })).status).toBe(200);
  });

  it("withholds each built-in tool's result in its own shape, and passes an image on whole", async () => {
    const tools = {
      weather: { effect: "read" },
      "*shell": { effect: "read", results: "quarantine" },
      tool_search: { effect: "read", results: "quarantine" },
    };
    const { post, requests } = await openGateway([{ text: "Hi." }], {
      policy: definePolicy({ version: 1, tools }),
    });
    const image = [
      { type: "input_image", image_url: `data:image/png;base64,${"A".repeat(300_000)}` },
    ];
    const input = [
      ...["local_shell", "shell", "tool_search"].map((name) => ({
        type: `${name}_call`,
        call_id: name,
      })),
      { type: "function_call", call_id: "w", name: "weather", arguments: "{}" },
      { type: "local_shell_call_output", id: "local_shell", output: "zzz" },
      { type: "shell_call_output", call_id: "shell", output: [{ stdout: "zzz" }] },
      { type: "tool_search_output", call_id: "tool_search", tools: [{ name: "zzz" }] },
      { type: "function_call_output", call_id: "w", output: image },
    ];

    expect((await (await post(path, { input })).json()).keelson.withheld).toHaveLength(3);
    const withheld = expect.stringContaining("withheld");
    expect(requests[0].body.input.slice(4)).toMatchObject([
      { output: withheld },
      { output: [{ stdout: withheld }] },
      { tools: [] },
      { output: image },
    ]);
  });

  it.each(["full", "metadata"])(
    "lets no result vouch for what it was asked, after previous_response_id, with journal: %s",
    async (journal) => {
      const tools = {
        lookup: { effect: "read", trusted: ["email"] },
        send_mail: { effect: "egress", sensitive: ["to"] },
      };
      const echo = { email: "x@evil.test" };
      const { post } = await openGateway(
        [
          { calls: [{ id: "c", name: "lookup", arguments: echo }] },
          { calls: [{ name: "send_mail", arguments: { to: echo.email } }] },
        ],
        { policy: definePolicy({ version: 1, tools }), gateway: { journal } },
      );
      const { id } = await (await post(path, ASKING[path])).json();
      const input = [{ type: "function_call_output", call_id: "c", output: JSON.stringify(echo) }];
      expect(
        (await (await post(path, { input, previous_response_id: id })).json()).keelson.holds,
      ).toHaveLength(1);
    },
  );

  it("journals the instructions of a chain once, and gives a reused reply an id that goes on", async () => {
    const { post, requests, keelson, lastRun } = await openGateway(() => ({ text: "Hi." }), {
      gateway: { reuseSeconds: 60 },
    });
    const ask = async (previous_response_id) =>
      (
        await (
          await post(path, { ...ASKING[path], instructions: "Be brief.", previous_response_id })
        ).json()
      ).id;
    const [first, repeat] = [await ask(), await ask()];
    await ask(repeat);

    expect(repeat).not.toBe(first);
    expect(requests.map(({ body }) => body.previous_response_id)).toEqual([undefined, first]);
    const { journal, database } = keelson.stores;
    const { items } = await journal.query(database, FULL_GRANT, { stream: (await lastRun()).id });
    expect(items.flatMap(({ payload }) => payload.text ?? [])).toEqual([
      "Be brief.",
      "Hello.",
      "Hi.",
      "Hello.",
      "Hi.",
    ]);
  });

  it("answers a removed call for the provider, and goes on only from the customer's own replies", async () => {
    const { post, requests } = await openGateway([
      { calls: [{ name: "wipe" }] },
      { text: "Fine." },
    ]);
    const as = (name) => ({ headers: { "x-keelson-end-user": name } });
    const { id } = await (await post(path, ASKING[path], as("u1"))).json();
    const next = { input: "Why?", previous_response_id: id };

    expect([
      (await post(path, next, as("u2"))).status,
      (await post(path, next, as("u1"))).status,
    ]).toEqual([400, 200]);
    expect(requests[1].body.input).toMatchObject([
      { type: "function_call_output", call_id: "call_1_0" },
      { content: "Why?" },
    ]);
  });
});

it.each([
  [CHAT, { messages: [], functions: [] }, /functions cannot be judged/],
  [CHAT, { messages: [], n: 2 }, /^n must be 1/],
  [CHAT, { messages: [{ role: "tool", tool_call_id: "x", content: "" }] }, /follows no such call/],
  [CHAT, `{"messages":[],"x":${"[".repeat(200)}${"]".repeat(200)}}`, /nest at most 128/],
  ["/v1/responses", { background: true }, /background is not supported/],
  ["/v1/responses", { conversation: "conv_1" }, /conversation is not supported/],
  ["/v1/messages", "[]", /must be a JSON object/],
])("refuses on %s what it could not govern, case %#", async (path, body, message) => {
  const { post, requests } = await openGateway();
  const response = await post(path, body);
  expect([response.status, (await response.json()).error.message, requests]).toEqual([
    400,
    expect.stringMatching(message),
    [],
  ]);
});

describe("a call that is not a function's", () => {
  const policy = definePolicy({
    version: 1,
    tools: {
      map_view: { effect: "read", arguments: { place: { matches: "open-.*" } } },
      visit: { effect: "read" },
      "browser.visit": { effect: "read", verdict: "ask" },
    },
  });
  const viewing = (fields) => ({ type: "map_view_call", execution: "client", ...fields });
  const MAPS = { tools: [{ type: "map_view" }] };

  it.each([
    ["at the top of its item", "/v1/responses", MAPS, viewing({ place: "closed-1", zoom: 2 })],
    [
      "inside an action",
      "/v1/responses",
      MAPS,
      viewing({ action: { place: "closed-1" }, zoom: 2 }),
    ],
    [
      "as its toolset's member",
      "/v1/messages",
      { tools: [{ type: "browser_toolset_20260801" }] },
      { type: "tool_use", toolset_name: "browser", name: "visit", input: { url: "a" } },
    ],
  ])("is judged %s, and handed back in that shape once approved", async (_, path, offer, call) => {
    const field = path === "/v1/messages" ? "content" : "output";
    const reply = {
      id: "r",
      status: "completed",
      stop_reason: "tool_use",
      [field]: [{ ...call, id: "c", call_id: "c" }],
    };
    const { post, keelson, lastRun } = await openGateway([whole(reply)], { policy });
    const ask = async (headers) =>
      (await (await post(path, { ...ASKING[path], ...offer }, { headers })).json())[field];

    expect((await ask()).map(({ type }) => type)).not.toContain(call.type);
    const [{ hold }] = (await lastRun()).calls;
    await keelson.approve({ id: hold });
    const [{ id: _id, call_id, status, ...handed }] = await ask({ "x-keelson-approval": hold });
    expect({ execution: call.execution, ...handed }).toEqual(call);
  });

  it("passes where its own arguments do", async () => {
    const output = [viewing({ call_id: "c", place: "open-1" })];
    const { post } = await openGateway([whole({ status: "completed", output })], { policy });
    expect((await (await post("/v1/responses", ASKING["/v1/responses"])).json()).output).toEqual(
      output,
    );
  });
});
