import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { OWNER } from "@keelson/core-contracts";
import { createGateway, listen } from "@keelson/gateway";
import { definePolicy, scriptedEngine } from "@keelson/runtime";
import { conceptEmbedder, foundIn, tempFolder } from "@keelson/test-support";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, it, onTestFinished } from "vitest";
import { toLines, writeCodexSession } from "../support/client-sessions.ts";
import { engines, sqlite } from "../support/engines.ts";
import { anEvent } from "../support/history.ts";
import { clockAt, openKeelson } from "../support/keelson.ts";

/* Any feature that stores text joins this week, and stores SECRET in it before Friday. */

const SECRET = "The customer on the refund call lives at Quokkagata 4711.";
const TELLING = ["quokkagata", "refund call"];

async function connect(keelson, url, profile) {
  const { key } = await keelson.keyCreate({ name: profile, profile });
  const client = new Client({ name: profile, version: "1" });
  await client.connect(
    new StreamableHTTPClientTransport(new URL("/mcp", url), {
      requestInit: { headers: { "x-api-key": key } },
    }),
  );
  onTestFinished(() => client.close());
  // Listing makes the client check each result against its tool's output schema.
  await client.listTools();
  return async (name, args = {}) => {
    const { structuredContent, content, isError } = await client.callTool({
      name,
      arguments: args,
    });
    expect(isError, content[0].text).toBeUndefined();
    return structuredContent;
  };
}

it.each(engines)("lives a working week through an MCP client on $name", async (engine) => {
  const clock = clockAt("2026-03-02T12:00:00Z");
  const file = engine === sqlite && (await sqlite.place());
  const model = scriptedEngine([
    ({ messages }) => ({
      text: messages[1].text.includes(SECRET) ? `Noted. ${SECRET}` : "A quiet week.",
    }),
  ]);
  const { keelson } = await openKeelson(file ? { open: () => sqlite.connect(file) } : engine, {
    now: clock.now,
    model,
    embedder: conceptEmbedder(),
    retention: [{ type: "core.operation.*", days: 30, action: "archive" }],
    policy: definePolicy({
      version: 1,
      tools: {
        ticket: { effect: "read", cacheSeconds: 1_000_000, trusted: ["id"] },
        mail: { effect: "read", results: "quarantine" },
        send: { effect: "egress", arguments: { value: { from: ["ticket"] } } },
      },
    }),
  });
  const { url, close } = await listen(
    createGateway(keelson, { version: "1", onError: expect.unreachable }),
    0,
  );
  onTestFinished(() => close(0));
  const [agent, user] = [
    await connect(keelson, url, "agent"),
    await connect(keelson, url, "owner"),
  ];

  const queued = [];
  async function write(name, args) {
    const receipt = await agent(name, args);
    expect(JSON.stringify(receipt).length).toBeLessThan(300);
    if (receipt.outcome !== "committed") queued.push(receipt.id);
    return receipt;
  }
  const commit = (text, fields = {}) => write("memory_commit", { text, ...fields });
  const hear = (conversation, ...texts) =>
    keelson.messagesAdd({
      conversation,
      messages: texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content })),
    });

  // Monday: the user sets the course, and the agent gets to know the place.
  await keelson.remember({
    text: "Replace the checkout page before the spring sale.",
    type: "goal",
  });
  const deploys = await keelson.remember({
    text: "We deploy on Tuesdays.",
    type: "decision",
    rationale: "Support is fully staffed.",
  });
  await keelson.import({
    path: tempFolder({ "README.md": "# Shop\n\nRun make test before you push." }),
  });
  const kickOff = await write("capture", {
    text: "Kick-off notes. The session store is Redis. Design reviews are optional.",
  });
  const sessions = await commit("The session store is Redis.");
  await commit("Prices are kept in cents.", {
    type: "decision",
    rationale: "Floats lose pennies.",
  });
  await commit("Write commit messages in the imperative.", { type: "preference" });
  const migration = await write("open_loops", { create: "Migrate the orders table." });
  await write("open_loops", { create: "Ask design about the coupon field." });
  await commit("The form is sketched.", { type: "state" });

  // Tuesday: a customer's address gets into everything.
  clock.set("2026-03-03T12:00:00Z");
  await hear("tuesday", `Look into this refund. ${SECRET}`, `I will check the order. ${SECRET}`);
  const ticket = await write("capture", {
    text: `Ticket 88. ${SECRET} They were charged twice.`,
    origin: "external",
  });
  const address = await commit(SECRET, {
    sources: [ticket.id],
    quote: "lives at Quokkagata 4711",
    idempotencyKey: "ticket-88",
  });
  await commit("Double charges come from retried webhooks.", { type: "lesson", rationale: SECRET });
  const { id: pinned } = await keelson.remember({ text: `Call back. ${SECRET}` });
  await keelson.correct({ id: pinned, action: "edit", scope: "me" });
  await keelson.run({ task: "Where does the customer live?" });
  expect(await commit("prices are kept in cents")).toMatchObject({ duplicate: true });

  // Wednesday: the agent contradicts the user, and then itself.
  clock.set("2026-03-04T12:00:00Z");
  const fridays = await commit("We deploy on Fridays.", { type: "decision" });
  expect(fridays).toMatchObject({ outcome: "review_required", conflicts: [deploys.id] });
  const rival = await commit("The session store is Memcached.");
  expect(rival).toMatchObject({ outcome: "committed", conflicts: [sessions.id] });
  expect(
    (await agent("recall", { query: "session store", kind: "memory" })).results.map(
      ({ conflicts }) => conflicts.length,
    ),
  ).toEqual([1, 1]);
  expect((await agent("recall", { query: "when do we deploy" })).results).toMatchObject([
    { id: deploys.id },
  ]);
  await commit("The form is built, and payment is next.", { type: "state" });

  // Thursday: things are put right.
  clock.set("2026-03-05T12:00:00Z");
  await write("memory_manage", {
    action: "forget",
    ids: [rival.id],
    reason: "That was another service.",
  });
  await write("memory_correct", {
    id: sessions.id,
    text: "The session store is Valkey.",
    reason: "It was swapped last year.",
  });
  await write("open_loops", { close: migration.id, reason: "Done." });
  expect((await user("memory_review")).items.map(({ text }) => text)).toEqual([
    "We deploy on Fridays.",
    "The form is built, and payment is next.",
  ]);
  await user("memory_review", { action: "reject", ids: [fridays.id] });
  await user("memory_review", { action: "accept", all: true });
  expect((await agent("read_source", { id: kickOff.id })).items).toMatchObject([
    { outdated: { text: "The session store is Valkey." } },
  ]);
  expect(
    (await agent("recall", { query: "session store", kind: "memory", asOf: "2026-03-03" })).results,
  ).toMatchObject([{ text: "The session store is Redis." }]);
  expect((await agent("explain", { id: sessions.id })).history.at(-1).reason).toBe(
    "It was swapped last year.",
  );

  // The checkpoint has it too: in a prompt, a reused result, a withheld one, a held call and an allowance.
  const guarded = keelson.gate.conversation(OWNER, { entrance: "test", conversation: "thursday" });
  const calling = (name, value) =>
    guarded.call({ id: name, name, arguments: JSON.stringify({ value }) }, async () => ({
      value: SECRET,
      isError: false,
    }));
  await guarded.hear("user", SECRET);
  await keelson.approve({ id: (await calling("send", SECRET)).hold, always: true });
  for (const name of ["mail", "ticket"]) await calling(name);

  // So has a past session that is imported: in a prompt, a call, its result and its record of work.
  const past = { id: "past", cwd: "/gone/shop", from: "2026-03-01T10:00:00Z" };
  const steps = [
    { command: `grep "${SECRET}" tickets`, output: SECRET },
    { command: `refund "${SECRET}"`, output: `error: ${SECRET}`, code: 1 },
  ];
  const { lines } = writeCodexSession(past, [{ prompt: SECRET, steps }]);
  const folder = tempFolder({ "past.jsonl": toLines(lines) });
  expect((await keelson.import({ path: folder, project: "default" })).imported.sessions).toBe(1);

  // So have an app's events, one of them in the archive.
  const events = [{}, { time: "2026-01-01" }].map((more) =>
    anEvent("core.operation.error", { message: SECRET }, { subject: SECRET, ...more }),
  );
  await keelson.eventsAdd({ events });
  await keelson.retentionApply();

  // Friday: the address is erased.
  clock.set("2026-03-06T12:00:00Z");
  await keelson.embed();
  const asked = await agent("recall", { query: SECRET });
  expect(JSON.stringify(await keelson.trace({ id: asked.trace.id }))).toContain("Quokkagata");
  if (file) expect(await foundIn(dirname(file), TELLING)).toEqual(TELLING);
  const redaction = { action: "redact", ids: [address.id], reason: "Personal data." };
  expect(await user("memory_manage", redaction)).toMatchObject({
    outcome: "confirmation_required",
    erased: { memories: 1 },
  });
  expect(await user("memory_manage", { ...redaction, confirm: true })).toMatchObject({
    outcome: "committed",
    scrubbed: true,
  });

  await agent("recall", { query: SECRET });
  expect(JSON.stringify(await keelson.trace())).not.toContain("Quokkagata");

  // The next Monday, in a new conversation.
  clock.set("2026-03-09T12:00:00Z");
  const brief = await agent("resume");
  for (const expected of [
    /Goal:\n- “Replace the checkout page before the spring sale.”/,
    /Where it stands:\n- “The form is built, and payment is next.” \(state, origin reviewed/,
    /Decided:\n- “We deploy on Tuesdays.”, because “Support is fully staffed.”.*\n- “Prices are kept in cents.”, because “Floats lose pennies.”.*\n\n/,
    /Still open:\n- “Ask design about the coupon field.”.*\n\n/,
    /No longer “The session store is Redis.”.* Now “The session store is Valkey.”/,
    /Closed on 2026-03-0[56]: “Migrate the orders table.”/,
  ]) {
    expect(brief.text).toMatch(expected);
  }
  expect(brief.text).not.toMatch(/Fridays|Memcached/);
  expect((await agent("recent_decisions")).items).toHaveLength(2);
  expect((await agent("context_pack", { query: "charged twice" })).text).toMatch(
    /Ticket 88\. █+\. They were charged twice\./,
  );

  expect(await keelson.archiveList()).toEqual({ segments: [] });
  expect(queued.length).toBeLessThanOrEqual(5);
  expect((await keelson.verify()).ok).toBe(true);
  const { path } = await keelson.export({ path: join(tempFolder(), "all.jsonl") });
  expect(readFileSync(path, "utf8")).not.toMatch(new RegExp(TELLING.join("|"), "i"));
  if (file) expect(await foundIn(dirname(file), TELLING)).toEqual([]);
});
