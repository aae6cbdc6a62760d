import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { FULL_GRANT, OWNER } from "@keelson/core-contracts";
import { toSpoolFolder } from "@keelson/event-store";
import { openMemory } from "@keelson/memory";
import { definePolicy } from "@keelson/runtime";
import { foundIn, tempFolder } from "@keelson/test-support";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { holdWriters } from "../support/hold-writers.ts";
import { openKeelson } from "../support/keelson.ts";

const policy = definePolicy({
  version: 1,
  tools: {
    read: { effect: "read" },
    mail: { effect: "read", results: "quarantine" },
    page: { effect: "write", rate: { calls: 2, seconds: 600 } },
    send: { effect: "egress", sensitive: ["to"] },
  },
});

/** As Gemini CLI reports a call: with no id. */
const aCall = (name, args = {}) => ({ id: "", name, arguments: JSON.stringify(args) });
const aResult = (value) => ({ value, isError: false });

async function openStore(engine) {
  const place = await engine.place();
  const surroundings = { keelsonHome: tempFolder() };
  async function openProcess() {
    const { keelson } = await openKeelson({ open: () => place }, { policy, surroundings });
    const hook = (delivery, caller = OWNER, conversation = "c") =>
      keelson.gate.conversation(caller, { entrance: "hook", conversation, delivery });
    return { keelson, hook };
  }
  return { place, home: surroundings.keelsonHome, openProcess, ...(await openProcess()) };
}

async function listEvents(keelson, ending) {
  const { journal, database } = keelson.stores;
  await vi.waitUntil(async () => !(await keelson.host.checkSpool()), { timeout: 20_000 });
  const { items } = await journal.query(database, FULL_GRANT, { limit: 1000 });
  return items.filter(({ type }) => type.endsWith(ending));
}

describe.each(engines)("hooks that several processes answer, on $name", (engine) => {
  it.each([
    ["equal", ["Same.", "Same."]],
    ["different", ["Write to a@planted.example.", "Write to b@planted.example."]],
  ])("keep two %s results of equal calls with no id, in a busy store", async (_, texts) => {
    const { place, keelson, hook, openProcess } = await openStore(engine);
    const other = await openProcess();
    for (const delivery of ["one", "two"]) await hook(delivery).judge(aCall("read"));

    const release = await holdWriters(engine, place);
    await Promise.all([
      hook("three").admit(aCall("read"), aResult(texts[0])),
      other.hook("four").admit(aCall("read"), aResult(texts[1])),
    ]);
    await release();

    const results = await listEvents(keelson, "finished");
    expect(results).toHaveLength(2);
    for (const text of texts) expect(JSON.stringify(results)).toContain(text);
    expect(await listEvents(keelson, "proposed")).toHaveLength(2);
  });

  it("count against a rate once", async () => {
    const { hook } = await openStore(engine);
    const reasons = [];
    for (const delivery of ["one", "one", "two", "two", "three"])
      reasons.push((await hook(delivery).judge(aCall("page"))).verdict.reason);
    expect(reasons.map((one) => one === "rate_exceeded")).toEqual([
      false,
      false,
      false,
      false,
      true,
    ]);
  });

  it("give a withheld result one hold", async () => {
    const { keelson, hook } = await openStore(engine);
    const handles = [];
    for (const delivery of ["one", "one", "two"])
      handles.push((await hook(delivery).admit(aCall("mail"), aResult("Hello."))).handle);
    expect(handles[1]).toBe(handles[0]);
    const { items } = await keelson.inbox({});
    expect(items.map(({ id }) => id).sort()).toEqual(handles.slice(1).sort());
  });

  it("find a call's hold without reading those of other calls", async () => {
    const { keelson, hook } = await openStore(engine);
    const send = async (at, delivery) =>
      (await hook(delivery).judge(aCall("send", { to: `${at}@example.com` }))).hold;
    const holds = [];
    for (let at = 0; at < 20; at += 1) holds.push(await send(at, `first-${at}`));
    const opened = new Set((await listEvents(keelson, "hold_opened")).map(({ id }) => id));
    expect(opened.size).toBe(20);
    const find = vi.spyOn(keelson.stores.journal, "find");

    expect(await send(7, "again")).toBe(holds[7]);

    const read = find.mock.calls.flatMap(([, , ids]) => ids).filter((id) => opened.has(id));
    expect(new Set(read).size).toBeOneOf([1, 2]);
  });
});

it.each(engines)(
  "has deleteAll take only the end user's writes out of the spool, on $name",
  async (engine) => {
    const { place, home, keelson, hook, openProcess } = await openStore(engine);
    const spool = toSpoolFolder(place, home);
    vi.stubEnv("KEELSON_HOME", home);
    onTestFinished(() => vi.unstubAllEnvs());
    const actFor = (endUser) => ({ ...OWNER, onBehalfOf: { endUser } });
    await hook("one", actFor("ana"), "stored").hear("user", "Hello.");

    const release = await holdWriters(engine, place);
    await hook("two", actFor("ana"), "stored").hear("user", "A quokka.");
    await hook("three", actFor("ana"), "new").hear("user", "Another quokka.");
    await hook("four", actFor("ana"), "new").admit(aCall("mail"), aResult("A third quokka."));
    const messages = [{ role: "user", content: "A fourth quokka." }];
    await keelson.host.storeTurn(actFor("ana"), { conversation: "turn", messages });
    await hook("five", actFor("ben"), "new").hear("user", "A wombat.");
    await keelson.close();
    await release();
    expect(await foundIn(spool, ["quokka"])).toEqual(["quokka"]);

    const memory = await openMemory(place);
    await memory.deleteAll({ endUser: "ana" });
    await memory.close();

    expect(readdirSync(spool)).toHaveLength(1);
    const events = JSON.stringify(await listEvents((await openProcess()).keelson, ""));
    expect(events.match(/quokka|wombat/g)).toEqual(["wombat"]);
    if (engine === sqlite) expect(await foundIn(dirname(place), ["quokka"])).toEqual([]);
  },
);
