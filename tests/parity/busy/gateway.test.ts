import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FULL_GRANT, OWNER } from "@keelson/core-contracts";
import { openMemory } from "@keelson/memory";
import { createKeelson } from "@keelson/runtime";
import { foundIn, httpServer, tempFolder } from "@keelson/test-support";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openProxy, ran, user } from "../support/gateway.ts";
import { holdWriters } from "../support/hold-writers.ts";
import { redact } from "../support/keelson.ts";
import { readTables, searchTables } from "../support/tables.ts";

async function openBusyProxy(engine, replies, config = {}, apis) {
  const home = tempFolder();
  const database = engine === sqlite ? join(home, "keelson.db") : await engine.place();
  const store = { database, surroundings: { keelsonHome: home } };
  const proxy = await openProxy(
    { open: async () => database },
    replies,
    { ...store, ...config },
    apis,
  );
  const { journal, database: reader } = proxy.keelson.stores;
  return {
    ...proxy,
    home,
    store,
    hold: () => holdWriters(engine, database),
    findSpool: () =>
      join(
        home,
        readdirSync(home).find((name) => name.endsWith("-spool")),
      ),
    async listTypes(stream) {
      return (await journal.query(reader, FULL_GRANT, { stream })).items.map(({ type }) => type);
    },
  };
}
const asking = (name, args) => ({ calls: [{ name, arguments: args }] });
const waitForSpool = (keelson) =>
  vi.waitUntil(async () => !(await keelson.host.checkSpool()), { timeout: 20_000 });
const countRequests = async (keelson) =>
  (await keelson.usage()).rows.reduce((sum, { requests }) => sum + requests, 0);

describe.each(engines)("the gateway while another writer has $name", (engine) => {
  it("fills a customer's memory later, with each turn once and in order", async () => {
    const { keelson, chat, hold } = await openBusyProxy(engine, () => ({ text: "OK." }));
    const headers = { "end-user": "ann", conversation: "c1", memory: "true" };
    const said = ["M", "L", "M"].map((size) => `My size is ${size}.`);
    await chat([user("Hi")], { "end-user": "bob" });

    const release = await hold();
    const history = [];
    for (const text of said) {
      history.push(user(text));
      for (const _ of ["sent", "retried"]) expect((await chat(history, headers)).status).toBe(200);
      history.push({ role: "assistant", content: "OK." });
    }
    await release();
    await waitForSpool(keelson);

    const texts = ({ items }) => items.map(({ text }) => text);
    expect(texts(await keelson.list({ kind: "message", endUser: "ann" }))).toEqual(said);
    expect(texts(await keelson.profile({ endUser: "ann" }))).toEqual(["My size is M."]);
  });

  it("answers with the usual verdicts, and later journals what it would have", async () => {
    const script = [asking("order"), asking("refund"), asking("wipe"), { text: "Done." }];
    const { keelson, chat, hold, listTypes } = await openBusyProxy(engine, [...script, ...script]);
    async function converse(customer) {
      const options = { "end-user": customer };
      const first = await chat([user("Hi")], options);
      const history = [user("Hi"), ...ran("order", "Order 7.", first.ids[0])];
      const replies = [first];
      for (const _ of script.slice(1)) replies.push(await chat(history, options));
      expect(new Set(replies.map(({ run }) => run)).size).toBe(1);
      const seen = replies.map(({ status, text, calls, hold }) => [status, text, calls, !!hold]);
      return { run: first.run, seen };
    }

    const free = await converse("ann");
    const release = await hold();
    const busy = await converse("bob");
    expect(busy.seen).toEqual(free.seen);
    expect(await listTypes(busy.run)).toEqual([]);

    await release();
    await expect.poll(() => listTypes(busy.run)).toEqual(await listTypes(free.run));
    expect((await keelson.inbox()).items).toHaveLength(2);
    expect((await keelson.verify()).ok).toBe(true);
  });

  it("streams, and goes on from a reply that is not yet written", async () => {
    const { send, hold } = await openBusyProxy(engine, () => ({ text: "Hello." }), {}, [
      "chat",
      "responses",
    ]);
    await hold();
    const stream = await send("chat/completions", {
      model: "m",
      stream: true,
      messages: [user("Hi")],
    });
    expect(await stream.text()).toMatch(/"stop"[\s\S]*\[DONE\]/);

    const first = await send("responses", { model: "m", input: "Hi" });
    const { id: previous_response_id } = await first.json();
    const next = await send("responses", { model: "m", input: "More", previous_response_id });
    expect([next.status, next.headers.get("x-keelson-run")]).toEqual([
      200,
      first.headers.get("x-keelson-run"),
    ]);
  });

  it("counts what it has spent meanwhile against a budget", async () => {
    const { chat, hold, requests } = await openBusyProxy(engine, () => ({ text: "Hello." }), {
      budgets: { perKey: 200 },
    });
    async function spend() {
      while ((await chat([user(`Hi ${requests.length}`)])).status === 200)
        expect(requests.length).toBeLessThan(50);
      return requests.length;
    }
    const release = await hold();
    const paid = await spend();
    await release();
    expect(paid).toBeGreaterThan(0);
    expect(await spend()).toBe(paid);
  });

  it("has its batches written once, though a crash leaves them in the spool", async () => {
    const webhook = {
      url: (await httpServer((_, response) => response.end())).url,
      secret: "s".repeat(32),
    };
    const { keelson, store, chat, hold, findSpool, listTypes } = await openBusyProxy(
      engine,
      [asking("refund")],
      { gateway: { webhook } },
    );
    const release = await hold();
    const { run } = await chat([user("Hi")]);
    const copy = tempFolder();
    cpSync(findSpool(), copy, { recursive: true });
    await release();
    await expect.poll(() => readdirSync(findSpool())).toEqual([]);
    const written = await listTypes(run);

    cpSync(copy, findSpool(), { recursive: true });
    await (await createKeelson({ ...store, background: false })).close();
    await expect.poll(() => countRequests(keelson)).toBe(1);
    await expect.poll(() => readdirSync(findSpool())).toEqual([]);
    expect(await listTypes(run)).toEqual(written);
    expect(await keelson.stores.jobs.unfinished(undefined, "gateway.webhook")).toHaveLength(1);
  });

  it("erases what is in the spool of a customer, and keeps the usage", async () => {
    const { keelson, store, home, chat, hold } = await openBusyProxy(engine, () =>
      asking("refund", { note: "quokka" }),
    );
    const release = await hold();
    await chat([user("I live at Wombat Lane.")], { "end-user": "ann", conversation: "c" });
    await keelson.close();
    await release();

    const next = await createKeelson({ ...store, background: false });
    await redact(next, { endUser: "ann" });
    expect(await countRequests(next)).toBe(1);
    // This spool is a SQLite file's only one, so nothing need be left to compare with.
    const notices = await next.stores.journal.query(next.stores.database, FULL_GRANT, {
      types: ["journal.erasure_announced"],
    });
    expect(notices.items).toHaveLength(engine === sqlite ? 0 : 1);
    await next.close();
    expect(await foundIn(home, ["wombat", "quokka"])).toEqual([]);
  });

  const said = (name, text) => ({ ...user(text), name });
  const WORDS = ["quokka", "wombat", "numbat", "bilby", "dingo", "galah", "emus"];
  const redacting = (request) => async (database) => {
    const other = await createKeelson({ database, background: false });
    await redact(other, request);
    await other.close();
  };
  const deleting = (endUser) => async (database) => {
    const memory = await openMemory(database);
    await memory.deleteAll({ endUser });
    await memory.close();
  };

  it.each([
    ["an end user", redacting({ endUser: "ann" }), ["quokka", "wombat", "emus"]],
    ["an end user in every project", redacting({ endUser: "bob", allProjects: true }), ["numbat"]],
    ["an end user, by deleteAll", deleting("bob"), ["numbat"]],
    ["a conversation", redacting({ conversation: "a1" }), ["quokka"]],
    ["a person who is an end user", redacting({ person: "Bob" }), ["numbat"]],
    ["a speaker", redacting({ person: "Kit Marlowe" }), ["bilby", "dingo"]],
    ["the project", redacting({ project: "default" }), WORDS],
    ["someone else", redacting({ endUser: "cy" }), []],
    ["the same id in another project", redacting({ endUser: "ann", project: "other" }), []],
  ])("writes all of a spool that an erasure of %s missed, but that", async (_, erase, gone) => {
    const { keelson, store, chat, hold } = await openBusyProxy(engine, () => ({ text: "Hi." }));
    for (const endUser of ["ann", "bob", "cy"])
      for (const project of ["default", "other"])
        await keelson.as({ ...OWNER, onBehalfOf: { endUser } }).messagesAdd({
          project,
          conversation: endUser === "ann" ? "a1" : endUser,
          messages: [said(endUser === "cy" ? "Kit Marlowe" : undefined, `I am ${endUser}.`)],
        });
    const release = await hold();
    await chat([user("A quokka.")], { "end-user": "ann", conversation: "a1" });
    await chat([user("A wombat.")], { "end-user": "ann", conversation: "a2" });
    await chat([user("A numbat.")], { "end-user": "bob" });
    await chat([said("Kit_Marlowe", "A bilby.")]);
    await chat([said("Kit_Marlowe", "A dingo."), said("Sam", "A galah.")]);
    await keelson.host.storeTurn(
      { ...OWNER, onBehalfOf: { endUser: "ann" } },
      { conversation: "turn", messages: [user("Two emus.")] },
    );
    await keelson.close();
    await release();

    // A program that is given an open database knows of no spool, like one on another machine.
    await erase(await engine.connect(store.database));

    const next = await createKeelson({ ...store, background: false });
    onTestFinished(() => next.close());
    await waitForSpool(next);
    const tables = await readTables(next.stores.database);
    expect(WORDS.filter((word) => searchTables(tables, word).length === 0)).toEqual(gone);
    expect(await countRequests(next)).toBe(5);
    expect((await next.verify()).ok).toBe(true);
  });

  it("keeps what an erased customer says afterwards", async () => {
    const { keelson, store, chat, hold } = await openBusyProxy(engine, () => ({ text: "Hi." }));
    await deleting("ann")(await engine.connect(store.database));
    const release = await hold();
    await chat([user("A quokka.")], { "end-user": "ann" });
    await release();
    await waitForSpool(keelson);
    expect(searchTables(await readTables(keelson.stores.database), "quokka")).not.toEqual([]);
  });
});

it("gives a paid answer that it can neither write nor keep, and pays for no more until it has", async () => {
  const answer = async () => {
    release ??= await hold();
    return { role: "assistant", content: "Hello." };
  };
  const reply = async (response) => {
    const choices = [{ index: 0, finish_reason: "stop", message: await answer() }];
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ id: "r", choices }));
  };
  let release;
  const { keelson, home, chat, hold, requests } = await openBusyProxy(sqlite, () => reply);
  writeFileSync(join(home, "keelson.db-spool"), "A file, where the folder should be.");

  expect(await chat([user("Hi")])).toMatchObject({ status: 200, text: "Hello." });
  expect([(await chat([user("More")])).status, requests.length]).toEqual([503, 1]);
  expect((await keelson.status()).subsystems).toContainEqual(
    expect.objectContaining({ name: "spool", state: "failed" }),
  );

  await release();
  expect((await chat([user("More")])).status).toBe(200);
  expect(await countRequests(keelson)).toBe(2);
});
