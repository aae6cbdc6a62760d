import { createGateway } from "@keelson/gateway";
import { createKeelson, definePolicy } from "@keelson/runtime";
import { modelServer } from "@keelson/test-support";
import { describe, expect, it, onTestFinished } from "vitest";
import { engines } from "../support/engines.ts";
import { openProxy, user } from "../support/gateway.ts";

const refund = { name: "refund", arguments: '{"amount":90}' };
const asked = [user("Refund me.")];
const who = { "end-user": "u1", conversation: "c1" };

/** A model that gives each call a new id, and stops once it has a result. */
function createModel() {
  let count = 0;
  return ({ messages }) =>
    messages?.at(-1).role === "tool"
      ? { text: "Done." }
      : { calls: [{ ...refund, id: `m${++count}` }] };
}
const withResult = ({ ids: [id] }) => [
  ...asked,
  { role: "assistant", tool_calls: [{ id, type: "function", function: refund }] },
  { role: "tool", tool_call_id: id, content: "Refunded." },
];

describe.each(engines)("an approved call whose reply was lost, on $name", (engine) => {
  async function approve(answer = {}, headers = who, config = {}) {
    const proxy = await openProxy(engine, createModel(), config);
    const { hold, run } = await proxy.chat(asked, headers);
    await proxy.keelson.approve({ id: hold, ...answer });
    return { ...proxy, hold, run, redeeming: { ...headers, approval: hold } };
  }

  it.each([
    ["a conversation's id", who, true, true],
    ["a conversation's id, and the hold's only at first", who, true, false],
    ["a conversation's id, and the hold's only in the retry", who, false, true],
    ["a conversation's id, and never the hold's", who, false, false],
    ["only an end user", { "end-user": "u1" }, false, false],
    ["only the hold's id", {}, true, true],
  ])("goes to a retry with %s, until its result is seen", async (_, headers, atFirst, inRetry) => {
    const { chat, redeeming, requests, keelson } = await approve({}, headers, {
      gateway: { journal: atFirst ? "full" : "metadata" },
    });
    const lost = await chat(asked, atFirst ? redeeming : headers);
    const asks = requests.length;
    const retry = () => chat(asked, inRetry ? redeeming : headers);

    for (const _ of [1, 2])
      expect(await retry()).toMatchObject({ calls: [refund], ids: lost.ids, run: lost.run });
    expect(requests).toHaveLength(asks);

    expect(await chat(withResult(lost), inRetry ? redeeming : headers)).toMatchObject({
      text: "Done.",
    });
    expect((await retry()).calls).toEqual([]);
    expect((await keelson.verify()).ok).toBe(true);
  });

  it("goes to no other request, and to nobody else", async () => {
    const { chat, redeeming } = await approve();
    await chat(asked, redeeming);

    expect((await chat([...asked, user("Again.")], redeeming)).code).toBe("hold_closed");
    expect((await chat([...asked, user("Again.")], who)).calls).toEqual([]);
    expect((await chat(asked, { ...redeeming, "end-user": "u2" })).code).toBe("hold_not_found");
  });

  it.each([
    ["a person declines it", ({ keelson, hold }) => keelson.decline({ id: hold }).catch(() => {})],
    ["its run is cancelled", ({ keelson, run }) => keelson.runsCancel({ id: run })],
    ["the policy denies it", (_, rule) => Object.assign(rule, { verdict: "deny" })],
    ["an hour has passed", (_, __, clock) => Object.assign(clock, { ahead: 3_700_000 })],
  ])("goes to no retry once %s", async (_, change) => {
    const [rule, clock] = [{ effect: "write", verdict: "ask" }, { ahead: 0 }];
    const proxy = await approve({}, who, {
      policy: () => definePolicy({ version: 1, tools: { refund: rule } }),
      now: () => Date.now() + clock.ahead,
    });
    expect((await proxy.chat(asked, proxy.redeeming)).calls).toEqual([refund]);
    await change(proxy, rule, clock);

    for (const headers of [proxy.redeeming, who])
      expect((await proxy.chat(asked, headers)).calls).toEqual([]);
  });

  it("counts once against a rate", async () => {
    const rule = { effect: "write", verdict: "ask", rate: { calls: 1, seconds: 600 } };
    const policy = definePolicy({ version: 1, tools: { refund: rule } });
    const { chat, redeeming } = await approve({}, who, { policy });
    await chat(asked, redeeming);

    expect((await chat(asked, redeeming)).calls).toEqual([refund]);
  });

  it("cannot be redeemed once its allowance has let it through", async () => {
    const { chat, redeeming } = await approve({ always: true });
    expect((await chat(asked, who)).calls).toEqual([refund]);

    expect((await chat(asked, redeeming)).code).toBe("hold_closed");
  });

  it.each([0, 1])(
    "cannot be redeemed once its allowance is revoked, after %i tries",
    async (tries) => {
      const { chat, redeeming, keelson, hold } = await approve({ always: true });
      if (tries) expect((await chat(asked, redeeming)).calls).toEqual([refund]);
      await keelson.allowancesRevoke({ id: (await keelson.allowancesList()).allowances[0].id });

      expect((await chat(asked, redeeming)).code).toBe("hold_closed");
      expect((await chat(asked, who)).calls).toEqual([]);
      await expect(keelson.approve({ id: hold, always: true })).rejects.toThrow("--overrule");
    },
  );

  it("keeps its id, and its place in a conversation that the provider stores", async () => {
    const { send, keelson, requests } = await openProxy(engine, createModel(), {}, ["responses"]);
    const ask = async (body, headers) =>
      (await send("responses", { model: "m", ...body }, { ...who, ...headers })).json();
    const [approval] = (await ask({ input: "Refund me." })).keelson.holds;
    await keelson.approve({ id: approval });
    const lost = await ask({ input: "Refund me." }, { approval });
    const { id, output } = await ask({ input: "Refund me." }, { approval });
    expect([lost.output[0].call_id, output[0].call_id]).toEqual(["m1", "m1"]);

    const input = [{ type: "function_call_output", call_id: "m1", output: "Refunded." }];
    await ask({ previous_response_id: id, input }, { approval });
    expect(requests[1].body.input).toEqual(input);
    expect(requests[1].body.previous_response_id).not.toBe(id);
    expect((await ask({ input: "Refund me." }, { approval })).error.code).toBe("hold_closed");
  });

  it("goes to a retry at any gateway, under one id", async () => {
    const [place, { baseUrl }] = [await engine.place(), await modelServer(createModel())];
    const policy = definePolicy({ version: 1, tools: { refund: { effect: "destructive" } } });
    const config = { policy, providers: [{ name: "up", baseUrl }], background: false };
    const runtimes = [];
    for (const _ of [1, 2, 3])
      runtimes.push(await createKeelson({ ...config, database: await engine.connect(place) }));
    onTestFinished(() => Promise.all(runtimes.map((one) => one.close())));
    const { key } = await runtimes[0].keyCreate({ name: "app" });
    async function ask(keelson, more) {
      const request = new Request("http://localhost/v1/chat/completions", {
        method: "POST",
        headers: {
          "x-api-key": key,
          "x-keelson-conversation": "c1",
          "idempotency-key": "k1",
          ...more,
        },
        body: JSON.stringify({ model: "m", messages: asked }),
      });
      return (
        await createGateway(keelson, { version: "1", onError: console.error })(request)
      ).json();
    }
    const [id] = (await ask(runtimes[0])).keelson.holds;
    await runtimes[1].approve({ id });
    const askAll = async () =>
      (await Promise.all(runtimes.map((one) => ask(one, { "x-keelson-approval": id })))).flatMap(
        ({ choices }) => choices?.[0].message.tool_calls[0].id ?? [],
      );

    const [racing, retries] = [await askAll(), await askAll()];
    expect(retries).toHaveLength(3);
    expect(new Set([...racing, ...retries]).size).toBe(1);
  });
});
