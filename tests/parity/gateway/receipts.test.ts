import { FULL_GRANT, OWNER } from "@keelson/core-contracts";
import { PROTOCOLS } from "@keelson/model-proxy";
import { definePolicy } from "@keelson/runtime";
import { modelServer, TOKEN } from "@keelson/test-support";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { engines } from "../support/engines.ts";
import { openKeelson, redact } from "../support/keelson.ts";

const tools = { order: { effect: "read" }, inbox: { effect: "read" } };
const POLICIES = [
  { tools },
  { tools: { ...tools, inbox: { effect: "read", results: "quarantine" } } },
  { tools, maxResultCharacters: 1000 },
  { tools, mode: "observe" },
].map((policy) => definePolicy({ version: 1, ...policy }));

/** A history, in each protocol's form. A turn is a speaker's `text`, or a call with its `results`. */
const WRITERS = {
  chat: (turns) => ({
    messages: turns.flatMap(({ role, text, id, name, args, results }) =>
      role
        ? { role, content: text }
        : [
            { role: "assistant", tool_calls: [{ id, function: { name, arguments: args } }] },
            ...results.map((content) => ({ role: "tool", tool_call_id: id, content })),
          ],
    ),
  }),
  responses: (turns) => ({
    input: turns.flatMap(({ role, text, id: call_id, name, args, results }) =>
      role
        ? { role, content: text }
        : [
            { type: "function_call", call_id, name, arguments: args },
            ...results.map((output) => ({ type: "function_call_output", call_id, output })),
          ],
    ),
  }),
  messages: (turns) => ({
    messages: turns.flatMap(({ role, text, id, name, args, results }) =>
      role
        ? { role, content: text }
        : [
            {
              role: "assistant",
              content: [{ type: "tool_use", id, name, input: JSON.parse(args) }],
            },
            {
              role: "user",
              content: results.map((content) => ({
                type: "tool_result",
                tool_use_id: id,
                content,
              })),
            },
          ],
    ),
  }),
};

/** Gateways on one database, before one provider. */
async function openGateways(engine, count, readPolicy = () => POLICIES[0]) {
  const { baseUrl, requests } = await modelServer(() => ({ text: "Hm." }));
  const providers = [{ name: "up", baseUrl, apis: Object.keys(PROTOCOLS) }];
  const place = await engine.place();
  const gateways = [];
  while (gateways.length < count) {
    const config = { providers, policy: readPolicy };
    gateways.push((await openKeelson({ open: () => engine.connect(place) }, config)).keelson);
  }
  const [keelson] = gateways;
  const { database, journal } = keelson.stores;

  /** Returns the run, and what the model got. */
  async function send(turns, options = {}) {
    const { via = 0, api = "chat", stream = false, secret = "key", endUser = "ana" } = options;
    const { conversation = "c" } = options;
    const response = await gateways[via % count].host.models.converse(PROTOCOLS[api], {
      caller: { ...OWNER, onBehalfOf: { endUser, conversation } },
      project: "default",
      conversation,
      secret,
      signal: new AbortController().signal,
      body: structuredClone({ model: "m", stream, ...WRITERS[api](turns) }),
    });
    for await (const _ of response.events ?? []);
    return { run: response.run, got: requests.at(-1).text };
  }

  async function readRun(run) {
    const events = [];
    for await (const { type, origin, payload } of journal.readStream(database, FULL_GRANT, run))
      events.push([type, origin, payload?.key, payload?.text, payload?.result, payload?.admission]);
    // A hold is written at once, and the events around it a moment later.
    return events.map((event) => JSON.stringify(event)).sort();
  }

  const listRows = () => database.tables().selectFrom("turn_receipts").selectAll().execute();
  const change = (build) => database.transaction((tx) => build(tx.tables()).execute());
  return { gateways, keelson, send, readRun, listRows, change };
}

const toCall = (id, result, fields = {}) => ({
  id,
  name: "order",
  args: "{}",
  results: [result],
  ...fields,
});
const asked = { role: "user", text: "Where is it?" };

// Few values of each, so that turns repeat and collide.
const content = fc.constantFrom(
  "Shipped.",
  `The key is ${TOKEN}.`,
  `${TOKEN} is the key.`,
  "DB_PASS=hunter two\nPORT=80",
  `${"Long. ".repeat(200)}${TOKEN}`,
  [{ type: "text", text: "Shipped." }],
  [
    { type: "text", text: "See below." },
    { type: "text", text: TOKEN },
  ],
);
const turn = fc.oneof(
  fc.record({
    role: fc.constantFrom("user", "assistant"),
    text: fc.constantFrom("Yes.", "Hm.", "<private>Quince 4711</private> ok", "Quince 4711"),
  }),
  {
    weight: 3,
    arbitrary: fc.record({
      id: fc.constantFrom("a", "b", "c"),
      name: fc.constantFrom("order", "inbox"),
      args: fc.constantFrom("{}", "{ }", '{"path":".env"}'),
      results: fc.oneof(fc.tuple(content), fc.tuple(content), fc.tuple(content, content)),
    }),
  },
);
const rarely = (arbitrary) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, arbitrary);
const step = fc.record({
  added: fc.array(turn, { maxLength: 4 }),
  edit: rarely(fc.tuple(fc.nat(5), turn)),
  repeats: fc.boolean(),
  cut: rarely(fc.nat(3)),
  policy: rarely(fc.nat(POLICIES.length - 1)),
  act: rarely(fc.constantFrom("approve", "approve", "decline", "erase")),
  options: fc.record({
    via: fc.nat(1),
    stream: fc.boolean(),
    secret: rarely(fc.constant("other key")),
    endUser: rarely(fc.constant("bo")),
  }),
});

async function act(keelson, action, run) {
  if (action === "erase") return redact(keelson, { endUser: "ana" });
  const { calls } = await keelson.runsShow({ id: run });
  // A hold that has been answered refuses a second answer.
  await Promise.allSettled(
    calls.flatMap(({ hold }) => (hold ? keelson[action]({ id: hold }) : [])),
  );
}

describe.each(engines)("resent turns, on $name", (engine) => {
  it("reach the model and the journal exactly as after a full pass, whatever has changed", async () => {
    let policy;
    const remembering = await openGateways(engine, 2, () => policy ?? POLICIES[0]);
    const forgetting = await openGateways(engine, 1, () => policy ?? POLICIES[0]);
    let conversations = 0;

    async function play(api, steps) {
      const conversation = `c${++conversations}`;
      const turns = [asked];
      for (const { added, edit, cut, options, ...changes } of steps) {
        const last = turns.at(-1);
        if (changes.repeats && last.results)
          turns.splice(-1, 1, { ...last, results: [...last.results, last.results[0]] });
        turns.push(...added);
        if (edit) turns.splice(edit[0], 1, edit[1]);
        if (cut) turns.splice(0, cut, asked);
        policy = POLICIES[changes.policy] ?? policy;
        await forgetting.change((tables) => tables.deleteFrom("turn_receipts"));

        const sent = await remembering.send(turns, { ...options, api, conversation });
        expect(sent).toEqual(await forgetting.send(turns, { ...options, api, conversation }));
        expect(await remembering.readRun(sent.run)).toEqual(await forgetting.readRun(sent.run));
        for (const { keelson } of changes.act ? [remembering, forgetting] : [])
          await act(keelson, changes.act, sent.run);
      }
    }
    const steps = fc.array(step, { minLength: 4, maxLength: 8 });
    await fc.assert(fc.asyncProperty(fc.constantFrom(...Object.keys(PROTOCOLS)), steps, play), {
      numRuns: Number(process.env.KEELSON_TEST_RUNS ?? 15),
    });
    expect(await remembering.listRows()).not.toEqual([]);
  }, 120_000);

  it.each(Object.keys(PROTOCOLS))(
    "are neither searched nor looked up again, on another gateway either, in %s",
    async (api) => {
      const { gateways, send, listRows } = await openGateways(engine, 2);
      const turns = Array.from({ length: 30 }, (_, n) => [
        { role: "user", text: `Order ${n}?` },
        toCall(`c${n}`, `Order ${n} opens with ${TOKEN}.`),
      ]).flat();
      await send(turns, { api });
      const before = await listRows();
      const stored = vi.spyOn(gateways[1].stores.journal, "stored");

      const { got } = await send([...turns, toCall("new", "Lost.")], { api, via: 1 });

      expect(got.match(/\[redacted github credential\]/g)).toHaveLength(30);
      expect(stored.mock.calls.flatMap(([, ids]) => ids).length).toBeLessThan(10);
      // Each search leaves a receipt with its findings.
      const added = (await listRows()).filter((row) => !before.some(isSameRow(row)));
      const receipts = added.flatMap((row) => JSON.parse(`[${row.receipts}]`));
      expect(receipts.flatMap(([, , findings]) => (findings ? [findings] : []))).toEqual([[]]);
    },
  );

  it("are masked by their receipts only for the same content, call, key and customer", async () => {
    const { send, listRows, change } = await openGateways(engine, 1);
    const turns = [asked, toCall("a", "Shipped.")];
    await send(turns);
    // No search would find this, so it shows where a receipt is used.
    const [{ receipts }] = await listRows();
    const planted = receipts.replace("[]", '[[0,[{"start":0,"end":4,"kind":"planted"}]]]');
    await change((tables) => tables.updateTable("turn_receipts").set({ receipts: planted }));
    const usesReceipt = async (...request) => (await send(...request)).got.includes("planted");

    expect(await usesReceipt(turns)).toBe(true);
    expect(await usesReceipt([{ role: "user", text: "Edited." }, turns[1]])).toBe(true);
    expect(await usesReceipt([asked, toCall("a", "Shipped!")])).toBe(false);
    expect(await usesReceipt([asked, toCall("a", "Shipped.", { args: '{"a":1}' })])).toBe(false);
    for (const other of [{ secret: "other" }, { endUser: "bo" }, { conversation: "other" }])
      expect(await usesReceipt(turns, other)).toBe(false);
  });

  it("hide no second result of their call from the journal, even an equal one", async () => {
    const { send, readRun } = await openGateways(engine, 1);
    await send([asked, toCall("a", "Shipped.")]);
    const { run } = await send([asked, toCall("a", "", { results: ["Shipped.", "Shipped."] })]);
    expect((await readRun(run)).filter((event) => event.includes("Shipped."))).toHaveLength(2);
  });

  it("leave receipts with none of their words, which go with their customer", async () => {
    const { keelson, send, listRows } = await openGateways(engine, 1);
    const turns = [asked, toCall("a", `Quince ${TOKEN}`)];
    await send(turns);
    const { run } = await send(turns, { endUser: "bo" });
    expect(JSON.stringify(await listRows())).not.toMatch(/Quince|Where is|ghp_|"ana"/);

    await redact(keelson, { endUser: "ana" });
    expect(await listRows()).toMatchObject([{ run }]);
  });
});

const isSameRow = (one) => (other) => one.receipts === other.receipts;
