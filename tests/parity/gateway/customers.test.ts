import { FULL_GRANT } from "@keelson/core-contracts";
import { memoryKinds } from "@keelson/memory";
import { createTextIndex } from "@keelson/retrieval";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { openProxy, user } from "../support/gateway.ts";
import { anEvent } from "../support/history.ts";

const TEXT = "I prefer parcels left with Quince.";
const said = (more) => anEvent("core.transcript.user_message", { text: TEXT }, more);

describe.each(contractEngines)("a service's customers, on $name", (engine) => {
  async function open(fields) {
    const proxy = await openProxy(engine, () => ({ text: "Hi." }));
    const made = await proxy.keelson.keyCreate({ name: "shop", profile: "service", ...fields });
    const post = async (path, body, headers) =>
      (await proxy.send(path, body, { key: made.key, ...headers })).json();

    /** All that can be read about parcels with these headers. */
    async function readAll(headers, ids = []) {
      const told = [
        await post("recall", { query: "parcels" }, headers),
        await post("ask", { question: "Where do I prefer parcels left?" }, headers),
        await post(
          "ask",
          { question: "Which user messages mention parcels?", only: "events" },
          headers,
        ),
        await post("context", { query: "parcels" }, headers),
        await post("resume", {}, headers),
        await post("reports/list", {}, headers),
      ];
      for (const kind of ["memory", "passage", "message"])
        told.push(await post("list", { kind }, headers));
      expect(told.filter(({ code }) => code)).toEqual([]);
      for (const id of ids)
        told.push(await post("explain", { id }, headers), await post("read", { id }, headers));
      await proxy.chat([user("Parcels?")], { key: made.key, recall: "true", ...headers });
      return JSON.stringify([told, proxy.requests.at(-1).body]);
    }
    return { ...proxy, made, post, readAll };
  }

  it.each([
    ["remember", { text: TEXT }, { conversation: "c1" }],
    ["remember", { text: TEXT, conversation: "c1" }, {}],
    ["capture", { text: TEXT }, { conversation: "c1" }],
    ["capture", { text: TEXT, conversation: "c1" }, {}],
    ["messages/add", { conversation: "c1", messages: [user(TEXT)] }, {}],
    ["events/add", { events: [said({ sessionid: "c1" })] }, {}],
    ["events/add", { events: [said()] }, { conversation: "c1" }],
  ])(
    "get nothing of a conversation with no end user, from %s %j %j",
    async (path, body, headers) => {
      const { post, readAll, keelson, chat, made, requests } = await open();
      await post(path, body, headers);
      await keelson.learn();
      const ids = (await keelson.recall({ query: "parcels" })).results.map(({ id }) => id);
      expect(ids).not.toEqual([]);

      for (const other of [
        { "end-user": "u2" },
        { "end-user": "u2", conversation: "c1" },
        { conversation: "c2" },
      ])
        expect(await readAll(other, ids)).not.toContain("Quince");
      await chat([user("Parcels?")], { key: made.key, recall: "true" });
      expect(requests.at(-1).text).not.toContain("Quince");
      for (const own of [{ conversation: "c1" }, {}])
        expect(JSON.stringify(await post("recall", { query: "parcels" }, own))).toContain("Quince");
    },
  );

  it.each(["remember", "capture"])(
    "share what %s stores outside any conversation, though one had said it",
    async (path) => {
      const { post } = await open();
      const text = "Parcels ship on Mondays.";
      const recall = async () =>
        (await post("recall", { query: "parcels" }, { "end-user": "u2" })).results;
      await post(path, { text }, { conversation: "c1" });
      expect(await recall()).toEqual([]);

      await post(path, { text });
      await post("remember", { text, rationale: "Quince asked." }, { conversation: "c3" });
      expect((await recall()).map((one) => one.text)).toContain(text);
      expect(JSON.stringify(await recall())).not.toContain("Quince");
    },
  );

  it.each(["remember", "capture"])(
    "get nothing that %s stored for a conversation before there were audiences",
    async (path) => {
      const { post, readAll, keelson } = await open();
      const { id } = await post(path, { text: TEXT });
      // Such a record names only its conversation, and its index entry says nothing of that.
      const { database, artifacts } = keelson.stores;
      await database.transaction(async (tx) => {
        const { kind, body, ...labels } = await artifacts.get(tx, FULL_GRANT, id);
        const { project, origin, sensitivity, status, provenance } = labels;
        const witnesses = body.witnesses?.map((one) => ({ ...one, conversation: "c1" }));
        await artifacts.put(
          tx,
          memoryKinds.find((one) => one.kind === kind),
          {
            ...{ id, project, origin, sensitivity, status, provenance },
            body: { ...body, conversation: "c1", ...(witnesses && { witnesses }) },
          },
        );
      });

      for (const other of [{ "end-user": "u2" }, { conversation: "c2" }])
        expect(await readAll(other, [id])).not.toContain("Quince");
      await keelson.reindex();
      expect(await readAll({ conversation: "c1" })).toContain("Quince");
    },
  );

  it("get no message that was indexed before there were audiences", async () => {
    const { post, readAll, keelson } = await open();
    const { ids } = await post("messages/add", { conversation: "c1", messages: [user(TEXT)] });
    const [{ id, project, origin }] = (await keelson.list({ kind: "message" })).items;
    const entry = {
      ...{ id, project, origin, sensitivity: "internal", time: Date.now() },
      ...{ version: null, start: 0, end: TEXT.length, text: TEXT, facets: ["kind:message"] },
    };
    await keelson.stores.database.transaction((tx) => createTextIndex().replace(tx, ids, [entry]));

    expect(await readAll({ "end-user": "u2" }, ids)).not.toContain("Quince");
    expect(await readAll({ conversation: "c1" })).toContain("Quince");
  });

  it("still get what is shared, once a conversation has replaced it", async () => {
    const { post, readAll } = await open();
    const { id } = await post("remember", { text: "Parcels ship on Mondays." });
    const replacement = { id, action: "supersede", text: "Parcels ship on Fridays." };
    await post("correct", replacement, { conversation: "c1" });

    expect(await readAll({ "end-user": "u2" })).toContain("Fridays");
  });

  it("get no replacement of a conversation's memory either", async () => {
    const { post, keelson, readAll } = await open();
    const { id } = await post("remember", { text: TEXT }, { conversation: "c1" });
    await keelson.correct({ id, action: "correct", text: "Parcels are left with Quince." });
    await keelson.correct({ id, action: "supersede", text: "Parcels go to Quince's shed." });

    expect(await readAll({ "end-user": "u2" })).not.toContain("Quince");
  });

  it("get no lesson from runs that had no end user", async () => {
    const { post, chat, made, keelson, readAll } = await open();
    for (const conversation of ["c1", "c2"]) {
      const { run: id } = await chat([user("Send the parcels to Quince.")], {
        key: made.key,
        conversation,
      });
      await post("runs/report", { id, outcome: "failure", verifier: "carrier" });
    }
    await keelson.learn();

    expect(await readAll({ conversation: "c3" })).toContain("Quince");
    expect(await readAll({ "end-user": "u2" })).not.toContain("Quince");
  });

  it("cannot tell from scores, traces or corrected typos what another has said", async () => {
    const { post } = await open();
    const [mine, theirs] = [{ "end-user": "u1" }, { "end-user": "u2" }];
    for (const text of ["The zanzibar order.", "The walnut order.", "A parcel came."])
      await post("capture", { text }, mine);
    async function probe() {
      const told = [];
      for (const query of ["zanzibar walnut order", "parcle", "walnot"]) {
        const { results, trace } = await post("recall", { query }, mine);
        told.push([results.map(({ text, score }) => [text, score]), trace.terms, trace.corrected]);
      }
      return told;
    }
    const before = await probe();
    const messages = Array.from({ length: 60 }, (_, at) => user(`Zanzibar parcle walnoot ${at}`));
    await post("messages/add", { conversation: "c1", messages }, theirs);

    expect(before.map((one) => one[2])).toEqual([
      undefined,
      { parcle: "parcel" },
      { walnot: "walnut" },
    ]);
    expect(await probe()).toEqual(before);
  });

  it("must be named, on every route, to a key that requires that", async () => {
    const { post, send, keelson, made } = await open({ requireEndUser: true });
    const { key } = await keelson.keyRotate({ id: made.id });
    const chat = { model: "m", messages: [user("Hi.")] };
    const requests = [
      ["remember", { text: TEXT }],
      ["recall", { query: "parcels" }],
      ["events/add", { events: [said()] }],
      ["chat/completions", chat],
    ];
    for (const [path, body] of requests) {
      const refused = await send(path, body, { key, conversation: "c1" });
      expect([refused.status, await refused.text()]).toEqual([
        400,
        expect.stringContaining("end_user_missing"),
      ]);
      expect((await send(path, body, { key, "end-user": "u1" })).status).toBe(200);
    }
    expect((await send("chat/completions", { ...chat, user: "u1" }, { key })).status).toBe(200);
    expect((await send("events/add", { events: [said({ enduser: "u1" })] }, { key })).status).toBe(
      200,
    );

    const caller = await keelson.authenticate(key);
    expect(() =>
      keelson.gate.conversation(caller, { entrance: "test", conversation: "c" }),
    ).toThrow("end user");
    expect((await post("whoami", {}, { key })).binding.requiresEndUser).toBe(true);
    expect((await keelson.keyList()).keys.map((one) => one.requiresEndUser)).toEqual([
      undefined,
      true,
    ]);
  });
});
