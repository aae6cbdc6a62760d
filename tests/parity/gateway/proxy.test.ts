import { readFileSync } from "node:fs";
import { join } from "node:path";
import { httpServer, tempFolder } from "@keelson/test-support";
import { Webhook } from "standardwebhooks";
import { describe, expect, it, vi } from "vitest";
import { engines } from "../support/engines.ts";
import { openProxy, ran, user } from "../support/gateway.ts";
import { clockAt, redact } from "../support/keelson.ts";

const refund = { name: "refund", arguments: '{"amount":90}' };
const hello = () => ({ text: "Hi." });

async function everythingIn(keelson) {
  const { path } = await keelson.export({ path: join(tempFolder(), "export.jsonl") });
  return readFileSync(path, "utf8");
}

describe.each(engines)("the model proxy on $name", (engine) => {
  it("tells a webhook of a hold, and gives the approved call to its own conversation, once", async () => {
    const [secret, heard] = [`whsec_${btoa("a secret of some length")}`, []];
    const receiver = await httpServer(({ text, headers }, response) => {
      heard.push(new Webhook(secret).verify(text, headers));
      response.end();
    });
    const gateway = { heldText: "One moment.", webhook: { url: receiver.url, secret } };
    const { chat, keelson, requests } = await openProxy(engine, [{ calls: [refund] }], {
      gateway,
      background: true,
    });
    const [asked, who] = [[user("Refund me.")], { "end-user": "u1", conversation: "c1" }];

    const { hold, run, ...reply } = await chat(asked, who);
    expect(reply).toMatchObject({
      text: "One moment.",
      calls: [],
      told: { holds: [hold] },
    });
    const data = {
      id: hold,
      tool: "refund",
      project: "default",
      run,
      endUser: "u1",
      conversation: "c1",
    };
    await vi.waitFor(() => expect(heard).toEqual([{ type: "call.held", data }]), 20_000);

    const resend = (more) => chat(asked, { ...who, approval: hold, ...more });
    expect(await resend()).toMatchObject({ status: 409, code: "hold_waiting" });
    await keelson.approve({ id: hold });
    for (const other of [{ "end-user": "u2" }, { conversation: "c2" }])
      expect(await resend(other)).toMatchObject({ status: 404 });

    const racing = await Promise.all([resend(), resend(), resend()]);
    const given = racing.filter(({ status }) => status !== 409);
    expect(given.map(({ calls }) => calls)).toEqual(given.map(() => [refund]));
    expect(new Set(given.flatMap(({ ids }) => ids)).size).toBe(1);
    expect(requests).toHaveLength(1);
  });

  it("binds an approval to its conversation and to every digit, and hands several over in turn", async () => {
    const calls = ["789", "701"].map((end) => ({
      name: "refund",
      arguments: `{"order":1234567890123456${end},"of":1e999}`,
    }));
    const { chat, keelson } = await openProxy(engine, () => ({ calls }));
    const [asked, mine] = [[user("Refund both.")], { conversation: "c1" }];
    const { hold, told } = await chat(asked, mine);
    expect(new Set(told.holds).size).toBe(2);
    for (const id of told.holds) await keelson.approve({ id });

    expect((await chat(asked, { conversation: "c2" })).calls).toEqual([]);
    expect((await chat([user("Hello.")], { approval: hold })).status).toBe(404);
    const first = await chat(asked, { ...mine, approval: hold });
    const second = await chat([...asked, ...ran("refund", "Done.", first.ids[0])], {
      ...mine,
      approval: hold,
    });
    expect([...first.calls, ...second.calls]).toEqual(calls);
  });

  it("opens a new hold for a withheld result once its first has lapsed", async () => {
    let time = Date.now();
    const { chat } = await openProxy(engine, hello, { now: () => time });
    const withheld = async () =>
      (await chat([user("Read it."), ...ran("inbox", "Mail.")])).told.withheld[0];
    const [first, again] = [await withheld(), await withheld()];
    time += 8 * 86_400_000;
    const later = await withheld();
    expect([again === first, later === first, later === (await withheld())]).toEqual([
      true,
      false,
      true,
    ]);
  });

  it("hands over a call that was allowed for good too, but none that was declined", async () => {
    const mailing = ({ messages }) => ({
      calls: [{ name: "send_mail", arguments: { to: `${messages.length}@example.com` } }],
    });
    const { chat, keelson } = await openProxy(engine, mailing);
    const ask = async (history) => ({ history, ...(await chat(history)) });
    const allowed = await ask([user("Mail.")]);
    const declined = await ask([user("Mail."), user("Again.")]);
    await keelson.approve({ id: allowed.hold, always: true });
    await keelson.decline({ id: declined.hold });

    const outcomes = [];
    const later = { ...allowed, history: [...allowed.history, user("Once more.")] };
    for (const { history, hold } of [allowed, later, declined])
      outcomes.push((await chat(history, { approval: hold })).code);
    expect(outcomes).toEqual([undefined, "hold_closed", "hold_closed"]);
  });

  it("keeps two interleaved customers' memory, provenance and usage apart", async () => {
    const mailing = ({ messages }) =>
      messages.length > 1
        ? { calls: [{ name: "send_mail", arguments: { to: "one@example.com" } }] }
        : hello();
    const { chat, send, keelson, requests, own } = await openProxy(engine, mailing, {
      prices: { m: { input: 2, output: 10 } },
    });
    const [one, two] = ["Åse", "u2"].map((name) => ({
      "end-user": encodeURIComponent(name),
      conversation: "same",
      recall: "true",
    }));
    await keelson.remember({ text: "Parcels ship on Mondays." });
    await send("remember", { text: "Parcels go to the harbour." }, { "end-user": one["end-user"] });
    await send("remember", { text: "Parcels go to the mill." }, { "end-user": two["end-user"] });

    const [first, second] = [[user("Parcels? I am one@example.com")], [user("Parcels?")]];
    const opened = [
      await chat(first, one),
      await chat(second, two),
      await chat(second, { recall: "true" }),
    ];
    expect(requests.map(({ text }) => text.match(/Mondays|harbour|mill/g).sort())).toEqual([
      ["Mondays", "harbour"],
      ["Mondays", "mill"],
      ["Mondays"],
    ]);
    expect(new Set(opened.map(({ run }) => run)).size).toBe(3);

    const next = await Promise.all([
      chat([...first, user("Mail me.")], one),
      chat([...second, user("Mail me.")], two, "other"),
    ]);
    expect(next.map(({ calls }) => calls.length)).toEqual([1, 0]);
    expect((await keelson.usage({ by: ["key", "endUser"] })).rows).toEqual(
      expect.arrayContaining([
        {
          key: own.id,
          endUser: "Åse",
          requests: 2,
          inputTokens: 140,
          outputTokens: 60,
          spend: 0.00088,
          unpriced: 0,
        },
        {
          key: own.id,
          endUser: "u2",
          requests: 2,
          inputTokens: 140,
          outputTokens: 60,
          spend: 0.00044,
          unpriced: 1,
        },
      ]),
    );

    await redact(keelson, { endUser: "Åse" });
    expect((await everythingIn(keelson)).match(/Åse|harbour|I am one|mill/g)).toEqual(["mill"]);
    expect((await keelson.verify()).ok).toBe(true);
  });

  it("journals a message once however it is resent, and twice if it was said twice", async () => {
    const { chat, keelson } = await openProxy(engine, hello);
    const history = [user("Quince?"), { role: "assistant", content: "Hi." }, user("Quince?")];
    const named = { conversation: "c1" };
    await Promise.all([1, 1, 3, 3].map((length) => chat(history.slice(0, length), named)));
    await chat(history.slice(1), named);

    expect((await everythingIn(keelson)).match(/Quince/g)).toHaveLength(2);
    expect((await keelson.verify()).ok).toBe(true);
  });

  it("withholds a quarantined result from the model until a person releases it", async () => {
    const { chat, keelson, requests } = await openProxy(engine, hello);
    const history = [user("Read it."), ...ran("inbox", "Quince.")];
    const send = () => chat(history, { conversation: "c1" });
    const [{ run }] = await Promise.all([send(), send()]);
    await keelson.approve({ id: (await keelson.runsShow({ id: run })).calls[0].hold });
    await send();

    expect(requests.map(({ text }) => text.includes("Quince"))).toEqual([false, false, true]);
  });

  it("keeps verdicts and usage, and no words, when it journals only metadata", async () => {
    const calls = [
      { name: "order", arguments: { id: "Quince" } },
      { name: "other", arguments: { id: "Quince" } },
    ];
    const { chat, keelson } = await openProxy(engine, [{ text: "Quince.", calls }], {
      gateway: { journal: "metadata" },
    });
    const { run } = await chat(
      [{ role: "system", content: "Quince." }, user("Quince?"), ...ran("order", "Quince!")],
      { recall: "true" },
    );

    expect(await keelson.runsShow({ id: run })).toMatchObject({
      calls: [{ verdict: { verdict: "allow" } }, { verdict: { verdict: "deny" } }],
      usage: { inputTokens: 70 },
    });
    expect(await everythingIn(keelson)).not.toMatch(/quince/i);
    await expect(keelson.trace()).rejects.toMatchObject({ kind: "not_found" });
  });

  it("stops a run, an end user and a key at their budgets, until the tokens are old", async () => {
    const clock = clockAt("2026-05-01T00:00:00Z");
    const budgets = { perRun: 100, perEndUser: 200, perKey: 300 };
    const { chat, keelson, requests } = await openProxy(engine, hello, { budgets, now: clock.now });
    const ask = async (name, conversation, more) =>
      (await chat([user("Hi.")], { "end-user": name, conversation, ...more })).code ?? "ok";

    const outcomes = [];
    for (const who of ["a1", "a1", "a2", "a3", "b1", "c1"]) outcomes.push(await ask(...who));
    expect(outcomes).toEqual([
      "ok",
      "budget_exhausted",
      "ok",
      "budget_exhausted",
      "ok",
      "budget_exhausted",
    ]);
    expect(requests).toHaveLength(3);

    expect(await ask("a", "1", { key: (await keelson.keyCreate({ name: "other" })).key })).toBe(
      "ok",
    );
    clock.set("2026-05-02T00:01:00Z");
    expect(await ask("a", "1")).toBe("ok");
  });

  it("serves an exact repeat to the same customer, judges it again, and forgets it on a write", async () => {
    const replying = ({ messages }) => ({
      calls: [messages[0].content === "Look." ? { name: "order" } : refund],
    });
    const { chat, keelson, requests } = await openProxy(engine, replying, {
      gateway: { reuseSeconds: 60 },
    });
    const look = (name = "u1") => chat([user("Look.")], { "end-user": name });

    expect([await look(), await look()].map(({ calls }) => calls.length)).toEqual([1, 1]);
    await look("u2");
    expect(requests).toHaveLength(2);

    const ask = () => chat([user("Refund.")], { "end-user": "u3" });
    const { hold } = await ask();
    expect((await ask()).calls).toEqual([]);
    await keelson.approve({ id: hold });
    expect((await ask()).calls).toEqual([refund]);
    expect(requests).toHaveLength(3);
    await look();
    expect(requests).toHaveLength(4);
    expect((await keelson.usage({ by: [] })).rows).toMatchObject([{ requests: 4 }]);
  });

  it("counts an outcome as verified only if someone but an agent names a check", async () => {
    const { chat, send, keelson, keyed } = await openProxy(engine, hello);
    const { key } = await keelson.keyCreate({ name: "shop", profile: "service" });
    const report = async (id, more, options) =>
      (
        await send("runs/report", { id, outcome: "success", verifier: "tests", ...more }, options)
      ).json();
    const [agents, services] = [
      (await chat([user("Go.")])).run,
      (await chat([user("Go.")], { key })).run,
    ];

    expect(await report(agents)).toMatchObject({
      verified: false,
      reason: expect.stringContaining("claim"),
    });
    expect(await report(services)).toMatchObject({ code: "run_not_found" });
    expect(await report(services, {}, { key, "end-user": "u1" })).toMatchObject({
      code: "run_not_found",
    });
    for (const more of [{ verifier: undefined }, { verifierKind: "model" }])
      expect(await report(services, more, { key })).toMatchObject({ verified: false });
    expect(await report(services, {}, { key })).toMatchObject({ verified: true });

    await (await keyed({ profile: "reviewer" })).runsReport({
      id: agents,
      outcome: "failure",
      verifier: "read it",
      verifierKind: "person",
    });
    await report(agents);
    expect((await keelson.runsShow({ id: agents })).report).toMatchObject({
      outcome: "failure",
      verified: true,
    });
  });
});
