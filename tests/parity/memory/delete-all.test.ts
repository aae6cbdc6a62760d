import { dirname } from "node:path";
import { OWNER } from "@keelson/core-contracts";
import { openMemory } from "@keelson/memory";
import { definePolicy, scriptedEngine } from "@keelson/runtime";
import { foundIn, modelServer } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openProxy, user } from "../support/gateway.ts";
import { anEvent } from "../support/history.ts";
import { openKeelson, redact } from "../support/keelson.ts";
import { readTables, searchTables } from "../support/tables.ts";

const SECRET = "I live at Quokkagata 4711, behind the second green door.";
const OTHER = "I live at Wombatveien 12, above the old red bakery shop.";

/** Before adding a table here, decide whether memory's `runtimeTablesPart` must erase from it. */
const TABLES = `allowances artifact_bodies artifact_capabilities artifact_references
  artifact_versions artifacts checkouts folder_named_projects
  conversation_histories entity_activity
  entity_identifiers entity_keys entity_names entity_revision event_epoch
  event_followers event_payloads event_segments event_streams events history_events
  history_tokens history_types holds idempotency_keys import_leases jobs keelson_migrations
  provider_references rate_turns reused_results search_entries search_postings search_terms
  search_totals search_traces search_vectors sessions signature_epoch spent_tokens
  sync_laptops synced_records text_signatures tool_pins turn_receipts
  transcript_cursors`.split(/\s+/);

const policy = definePolicy({
  version: 1,
  tools: {
    ticket: { effect: "read", cacheSeconds: 1_000_000, trusted: ["id"] },
    mail: { effect: "read", results: "quarantine" },
    send: { effect: "egress", arguments: { value: { from: ["ticket"] } } },
    refund: { effect: "write", verdict: "ask" },
  },
});

const actFor = (endUser) => ({ ...OWNER, onBehalfOf: { endUser } });

/** Has each end user say a text through every entrance. No job runs, so the webhook is never called. */
async function fillStore(engine, said) {
  const place = await engine.place();
  const refunds = Object.values(said).map((text) => ({
    calls: [{ name: "refund", arguments: { text } }],
  }));
  const { keelson, chat } = await openProxy({ open: async () => place }, refunds, {
    policy,
    model: scriptedEngine([({ messages }) => ({ text: messages.at(-1).text })]),
    retention: [{ type: "core.operation.*", days: 30, action: "archive" }],
    gateway: { webhook: { url: (await modelServer([])).baseUrl, secret: "s".repeat(32) } },
  });
  for (const [endUser, text] of Object.entries(said)) {
    const own = keelson.as(actFor(endUser));
    await own.remember({ text, idempotencyKey: "fact" });
    await own.messagesAdd({ conversation: endUser, messages: [user(text)] });
    await own.recall({ query: text });
    await own.run({ task: text }, { idempotencyKey: "run" });
    expect((await chat([user(text)], { "end-user": endUser })).hold).toBeTruthy();

    const hooked = keelson.gate.conversation(actFor(endUser), {
      entrance: "hook",
      conversation: "c",
    });
    const call = (name, value) =>
      hooked.call({ id: name, name, arguments: JSON.stringify({ value }) }, async () => ({
        value: text,
        isError: false,
      }));
    await hooked.hear("user", text);
    await keelson.approve({ id: (await call("send", text)).hold, always: true });
    for (const name of ["mail", "ticket"]) await call(name);

    const events = [{}, { time: "2020-01-01" }].map((more) =>
      anEvent("core.operation.error", { message: text }, { enduser: endUser, ...more }),
    );
    await keelson.eventsAdd({ events });
  }
  await keelson.retentionApply();
  await keelson.learn();
  await keelson.scheduleRun({ name: "daily-brief" });
  // Asking for a trace stores those that wait, which a timer would otherwise do at any moment.
  await keelson.trace({});
  return { place, keelson };
}

const countRows = (tables) =>
  Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, rows.length]));

async function deleteAll(place, endUser) {
  const memory = await openMemory(place);
  const count = await memory.deleteAll({ endUser });
  await memory.close();
  return count;
}

describe.each(engines)("deleteAll on a store that the runtime uses, on $name", (engine) => {
  it("leaves no byte of the end user's, and the rows that redact leaves", async () => {
    const { place, keelson } = await fillStore(engine, { ben: OTHER, ana: SECRET });
    const { database } = keelson.stores;
    const before = await readTables(database);
    expect(TABLES).toEqual(expect.arrayContaining(Object.keys(before)));
    expect(searchTables(before, "quokkagata")).toEqual(
      expect.arrayContaining(["event_payloads", "idempotency_keys", "reused_results"]),
    );

    expect(await deleteAll(place, "ana")).toBe(2);

    const after = await readTables(database);
    expect(searchTables(after, "quokka")).toEqual([]);
    if (engine === sqlite)
      expect(await foundIn(dirname(place), ["quokka", "wombat"])).toEqual(["wombat"]);
    expect((await keelson.verify()).ok).toBe(true);
    expect(JSON.stringify(await keelson.eventsSearch({}))).not.toContain("Quokka");

    const twin = (await fillStore(engine, { ben: OTHER, ana: SECRET })).keelson;
    await redact(twin, { endUser: "ana" });
    expect(countRows(after)).toEqual(countRows(await readTables(twin.stores.database)));
  });

  it("leaves no trace of a recall that was answered just before a redaction", async () => {
    const { keelson } = await openKeelson(engine);
    const ana = keelson.as(actFor("ana"));
    await ana.remember({ text: SECRET });
    await ana.recall({ query: "Where do I live?" });

    await redact(keelson, { endUser: "ana" });

    await expect(keelson.trace({})).rejects.toMatchObject({ code: "record_not_found" });
  });

  it("changes nobody else's text, even the same words, and nothing in another project", async () => {
    const { place, keelson } = await fillStore(engine, { ben: SECRET });
    const ana = keelson.as(actFor("ana"));
    await ana.remember({ text: SECRET, project: "elsewhere" });
    await ana.run({ task: SECRET, project: "elsewhere" });
    await keelson.remember({ text: `A customer wrote: ${SECRET}` });
    const before = await readTables(keelson.stores.database);
    await ana.remember({ text: SECRET });
    await ana.run({ task: SECRET });

    expect(await deleteAll(place, "ana")).toBe(1);

    const after = await readTables(keelson.stores.database);
    for (const table of ["event_payloads", "artifact_bodies", "holds", "allowances", "jobs"])
      expect(after[table], table).toEqual(expect.arrayContaining(before[table]));
  });

  it("erases the runs of an end user who has no memories", async () => {
    const place = await engine.place();
    const model = scriptedEngine([{ text: "Noted." }]);
    const { keelson } = await openKeelson({ open: () => engine.connect(place) }, { model });
    await keelson.as(actFor("ana")).run({ task: SECRET });

    expect(await deleteAll(place, "ana")).toBe(0);
    expect(searchTables(await readTables(keelson.stores.database), "quokka")).toEqual([]);
  });
});
