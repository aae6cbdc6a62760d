import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { draft } from "@keelson/event-store";
import { ModelAnswered } from "@keelson/runs";
import { openAiEngine } from "@keelson/runtime";
import { modelServer, tempFolder } from "@keelson/test-support";
import { describe, expect, it, vi } from "vitest";
import { engines } from "../support/engines.ts";
import { openProxy, user } from "../support/gateway.ts";
import { openKeelson } from "../support/keelson.ts";

const APIS = ["chat", "responses", "messages"];
const ASKING = {
  "chat/completions": { messages: [user("Hi")] },
  responses: { input: "Hi" },
  messages: { messages: [user("Hi")] },
};
/** 1,000 tokens in, of which 800 were read from the cache and 100 written to it, and 50 out, of which 20 were reasoning. */
const USAGES = {
  "chat/completions": {
    prompt_tokens: 1000,
    completion_tokens: 50,
    prompt_tokens_details: { cached_tokens: 800, cache_write_tokens: 100 },
    completion_tokens_details: { reasoning_tokens: 20 },
  },
  responses: {
    input_tokens: 1000,
    output_tokens: 50,
    input_tokens_details: { cached_tokens: 800, cache_write_tokens: 100 },
    output_tokens_details: { reasoning_tokens: 20 },
  },
  messages: {
    input_tokens: 100,
    cache_read_input_tokens: 800,
    cache_creation_input_tokens: 100,
    output_tokens: 50,
    output_tokens_details: { thinking_tokens: 20 },
  },
};
const COUNTS = {
  inputTokens: 1000,
  outputTokens: 50,
  cacheReadTokens: 800,
  cacheWriteTokens: 100,
  reasoningTokens: 20,
};
const PRICE = { input: 1000, output: 5000, cacheRead: 500, cacheWrite: 3000, reasoning: 7000 };
const SPEND = 1.09;

describe.each(engines)("usage on $name", (engine) => {
  async function open(replies, config) {
    const proxy = await openProxy(engine, replies, config, APIS);
    async function ask(path, fields) {
      const response = await proxy.send(path, { model: "m", ...ASKING[path], ...fields });
      await response.text();
      return response.headers.get("x-keelson-run");
    }
    const list = async (by = ["model"]) => (await proxy.keelson.usage({ by })).rows;
    return { ...proxy, ask, list };
  }

  it("keeps each kind of token apart and prices it, in every protocol, streamed and not", async () => {
    const cases = Object.keys(ASKING).flatMap((path) =>
      [false, true].map((stream) => ({ path, stream, model: `${path} ${stream}` })),
    );
    const { ask, list, keelson } = await open(
      cases.map(({ path }) => ({ text: "Hi.", usage: USAGES[path] })),
      { prices: Object.fromEntries(cases.map(({ model }) => [model, PRICE])) },
    );
    for (const { path, ...fields } of cases) {
      const id = await ask(path, fields);
      expect((await keelson.runsShow({ id })).usage).toEqual(COUNTS);
      expect(await list()).toContainEqual({
        model: fields.model,
        requests: 1,
        ...COUNTS,
        spend: SPEND,
        unpriced: 0,
      });
    }
  });

  it("says that a figure is an estimate where it assumes a cache's price, or an alias's", async () => {
    const cached = {
      input_tokens: 1000,
      cache_read_input_tokens: 100_000,
      cache_creation_input_tokens: 3000,
      cache_creation: { ephemeral_5m_input_tokens: 2000, ephemeral_1h_input_tokens: 1000 },
      output_tokens: 200,
    };
    const plain = { input_tokens: 1000, output_tokens: 0 };
    const { ask, list } = await open(
      [
        { usage: cached },
        { usage: plain },
        { usage: { ...plain, input_tokens: 500 }, model: "alias-20260101" },
        { usage: plain, model: "m" },
      ],
      { prices: { m: { input: 3, output: 15 }, alias: { input: 2, output: 2 } } },
    );
    for (const model of ["m", "alias-2026-01-01", "alias", "deployment"])
      await ask("messages", { model });
    expect((await list()).map(({ model, spend, estimated }) => [model, spend, estimated])).toEqual([
      ["m", 0.0495, 1],
      ["deployment", 0.003, undefined],
      ["alias-2026-01-01", 0.002, 1],
      ["alias", 0.001, undefined],
    ]);
  });

  it("charges a compaction to the budget, and prices an advisor as its own model", async () => {
    const iterations = [
      { type: "compaction", input_tokens: 9000, output_tokens: 300 },
      { type: "message", input_tokens: 100, output_tokens: 10 },
      { type: "advisor_message", model: "big", input_tokens: 500, output_tokens: 50 },
    ];
    const { ask, list, send } = await open(
      [{ usage: { input_tokens: 100, output_tokens: 10, iterations } }],
      {
        prices: { m: { input: 1, output: 10 }, big: { input: 100, output: 1000 } },
        budgets: { perKey: 9000 },
      },
    );
    await ask("messages", { stream: true });
    expect(await list()).toMatchObject([
      { model: "big", requests: 1, inputTokens: 500, spend: 0.1 },
      { model: "m", requests: 1, inputTokens: 9100, compactionInputTokens: 9000, spend: 0.0122 },
    ]);
    expect(await list([])).toMatchObject([{ requests: 1, inputTokens: 9600, outputTokens: 360 }]);
    expect((await send("messages", { model: "m", ...ASKING.messages })).status).toBe(429);
  });

  it("keeps what a broken stream had told, and counts nothing for a reused reply", async () => {
    const { ask, list } = await open(
      [
        { text: "word".repeat(25), usage: USAGES.messages, upTo: -2 },
        { text: "Hi.", usage: USAGES.responses },
      ],
      { prices: { m: PRICE }, gateway: { reuseSeconds: 60 } },
    );
    await ask("messages", { stream: true, model: "broken-off" });
    for (const _ of [1, 2]) await ask("responses", { user: "ana" });
    expect(await list()).toMatchObject([
      { model: "m", requests: 1, ...COUNTS },
      { model: "broken-off", inputTokens: 1000, cacheReadTokens: 800, outputTokens: 26 },
    ]);
  });

  it("takes a figure from before cached tokens were told apart for an estimate", async () => {
    const { keelson, list } = await open([], { prices: { m: PRICE } });
    const { database, journal } = keelson.stores;
    const usage = { inputTokens: 1000, outputTokens: 0 };
    const stored = { api: "chat", model: "m", conversation: "c", route: "up", calls: [], usage };
    const envelope = { project: "default", stream: "run_old", actor: "ent_old", origin: "agent" };
    await database.transaction((tx) =>
      journal.append(tx, [draft(ModelAnswered, { ...stored, outcome: "answered" }, envelope)]),
    );
    expect(await list()).toMatchObject([{ spend: 1, estimated: 1 }]);
  });

  it("counts Keelson's own requests: a run's, a question's, a summary's, and one given up on", async () => {
    let isSlow = false;
    const { baseUrl, requests } = await modelServer(() =>
      isSlow ? () => {} : { text: '{"proposals":[]}', usage: USAGES["chat/completions"] },
    );
    const { keelson } = await openKeelson(engine, {
      model: openAiEngine({ baseUrl, model: "m" }),
      prices: { m: PRICE },
    });
    async function expectCounted(ask) {
      const before = requests.length;
      await ask();
      const { length } = requests;
      expect(length).toBeGreaterThan(before);
      const [row] = (await keelson.usage({ by: ["model"] })).rows;
      expect(row).toMatchObject({ model: "m", requests: length, cacheReadTokens: 800 * length });
      expect(row.spend).toBeCloseTo(SPEND * length);
    }
    await expectCounted(async () =>
      expect((await keelson.run({ task: "Say hello." })).usage).toEqual(COUNTS),
    );
    await expectCounted(() => keelson.ask({ question: "Why is the sky blue?" }));
    const line = { id: "1", session: "s", role: "user", content: "We moved the launch to May." };
    const path = join(tempFolder(), "talk.jsonl");
    writeFileSync(path, JSON.stringify({ ...line, time: new Date().toISOString() }));
    await keelson.import({ path });
    await expectCounted(() => keelson.resume({}));

    isSlow = true;
    const [leaving, before] = [new AbortController(), requests.length];
    const asking = keelson.resume({}, { signal: leaving.signal }).catch(() => {});
    await vi.waitFor(() => expect(requests).toHaveLength(before + 1), 10_000);
    leaving.abort();
    await asking;
    await vi.waitFor(
      async () => expect((await keelson.usage({ by: [] })).rows).toMatchObject([{ unpriced: 1 }]),
      10_000,
    );
  });
});
