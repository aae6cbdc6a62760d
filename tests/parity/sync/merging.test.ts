import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LOCAL_AGENT } from "@keelson/core-contracts";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { clockAt, redact, textsOf } from "../support/keelson.ts";
import { listHeld, openLaptops, say } from "../support/laptops.ts";
import { readTables } from "../support/tables.ts";

const memories = (keelson, status?) => listHeld(keelson, { kind: "memory", status });
const manage = (keelson, action, id) => keelson.manage({ action, ids: [id] });

describe.each(engines)("laptops that sync, the first on $name", (engine) => {
  it("hold the same under the same origins, and a further run changes nothing", async () => {
    const { laptops, sync, readFolder } = await openLaptops(engine);
    const [a, b] = laptops;
    await a.remember({ text: "Never push to main.", type: "preference" });
    await a.as(LOCAL_AGENT).remember({ text: "The cache lives in Redis." });
    await a.capture({ text: "A vendor's page about\u2028pricing.", origin: "external" });
    await say(a, "c1", ["From now on run the linter before each commit.", "Will do."]);
    const { id } = await b.as(LOCAL_AGENT).remember({ text: "Backups run at night." });
    await b.review({ action: "accept", ids: [id] });

    const [, onB] = await sync();
    expect(onB.received).toEqual({ memories: 3, notes: 1, messages: 2, sessions: 0, erasures: 0 });
    expect(onB.laptops).toMatchObject([{ isNew: true }]);
    expect(await listHeld(b)).toEqual(await listHeld(a));
    expect(await listHeld(b)).toEqual(
      expect.arrayContaining([
        "user: Never push to main.",
        "agent: The cache lives in Redis.",
        "external: A vendor's page about\u2028pricing.",
        "reviewed: Backups run at night.",
        "agent: Will do.",
      ]),
    );
    expect((await b.resume()).text).toMatch(/run the linter before each commit/i);

    const read = async () => [readFolder(), (await readTables(b.stores.database)).events.length];
    const before = await read();
    expect(await sync(b, a, b)).toMatchObject(
      Array(3).fill({ isWritten: false, laptops: [{ isNew: false }] }),
    );
    expect(await read()).toEqual(before);
    for (const one of laptops) expect((await one.verify()).ok).toBe(true);
  });

  it("carry a correction with its history, so that either can undo it", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    const { id } = await a.remember({ text: "The office is in Oslo." });
    await a.correct({ id, text: "The office is in Bergen." });
    await sync();
    expect(await textsOf(b, "office")).toEqual(["The office is in Bergen."]);
    await manage(b, "undo", id);
    await sync(b, a);
    expect(await textsOf(a, "office")).toEqual(["The office is in Oslo."]);

    await a.correct({ id, action: "supersede", text: "We all work from home." });
    await sync();
    expect(await memories(b, "active")).toEqual(["user: We all work from home."]);
    await manage(b, "undo", id);
    await sync(b, a);
    expect(await memories(a, "active")).toEqual(["user: The office is in Oslo."]);
  });

  it("carry reviews, and what is forgotten and brought back", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    const { id } = await a.as(LOCAL_AGENT).remember({ text: "Kit has asthma.", domain: "health" });
    const note = await a.capture({ text: "The boiler is in the attic." });
    await sync();
    expect(await textsOf(b, "asthma")).toEqual([]);
    await b.review({ action: "accept", ids: [id] });
    await manage(b, "forget", note.id);
    await sync(b, a);
    expect(await listHeld(a)).toEqual(["reviewed: Kit has asthma."]);
    await manage(a, "undo", note.id);
    await sync();
    expect(await textsOf(b, "boiler")).toEqual(["The boiler is in the attic."]);
  });

  it("do not learn again from a message whose memory has been forgotten", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    await say(a, "c1", ["Always squash commits before merging."]);
    const [{ id }] = (await a.learn()).written;
    await manage(a, "forget", id);
    await sync();
    await b.learn();
    expect(await memories(b, "active")).toEqual([]);
    await manage(b, "undo", id);
    expect((await b.explain({ id })).sources).toHaveLength(1);
  });

  it("keep both wordings of a memory that each has corrected", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    const { id } = await a.remember({ text: "We deploy on Monday." });
    await sync();
    await a.correct({ id, text: "We deploy on Tuesday." });
    await b.correct({ id, text: "We deploy on Friday." });
    const [, onB] = await sync();
    expect(onB.forks).toMatchObject([{ from: id }]);
    for (const one of laptops) {
      expect(await memories(one, "active")).toEqual([
        "user: We deploy on Friday.",
        "user: We deploy on Tuesday.",
      ]);
      expect((await one.recall({ query: "deploy" })).results[0].conflicts).toHaveLength(1);
    }
  });

  it("never let an agent's wording take the origin that a person gave another", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    const { id } = await a.as(LOCAL_AGENT).remember({ text: "Invoices go to Kit." });
    await sync();
    await a.review({ action: "accept", ids: [id] });
    await b.as(LOCAL_AGENT).correct({ id, text: "Invoices go to Mallory." });
    await sync();
    for (const one of laptops) {
      expect(await memories(one, "active")).toEqual(["reviewed: Invoices go to Kit."]);
      expect(await memories(one, "candidate")).toEqual(["agent: Invoices go to Mallory."]);
    }
  });

  it("join changes to different parts of a memory, and keep a wording that the other never saw", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    const ids = [];
    for (const text of ["Lunch is at noon.", "Parking is free.", "The lift is slow."])
      ids.push((await a.remember({ text })).id);
    await sync();
    await a.correct({ id: ids[0], text: "Lunch is at one." });
    await b.correct({ id: ids[0], action: "edit", rationale: "The canteen says so." });
    await a.correct({ id: ids[1], text: "Parking costs money." });
    await manage(b, "forget", ids[1]);
    await manage(b, "forget", ids[2]);
    await a.remember({ text: "The lift is slow.", conversation: "c2" });
    await sync();
    for (const one of laptops) {
      expect(await memories(one, "active")).toEqual([
        "user: Lunch is at one.",
        "user: Parking costs money.",
      ]);
      expect((await one.read({ id: ids[0] })).items[0].rationale).toBe("The canteen says so.");
    }
  });

  it("make one of what both have stored, which either id then reaches", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    const text = "Staging runs in Frankfurt.";
    const first = await a.as(LOCAL_AGENT).remember({ text });
    await b.remember({ text });
    const notes = [];
    for (const one of laptops)
      notes.push(await one.capture({ text: "The spare key is at the desk." }));
    await sync();
    for (const one of laptops)
      expect(await listHeld(one)).toEqual([`user: ${text}`, "user: The spare key is at the desk."]);
    await manage(a, "forget", first.id);
    await manage(b, "forget", notes[1].id);
    await sync();
    for (const one of laptops) expect(await listHeld(one, { status: "active" })).toEqual([]);
  });

  it("end with one goal, and with both sides of a conflict that each settled the other way", async () => {
    const { now } = clockAt("2026-05-01T10:00:00Z");
    const { laptops, sync } = await openLaptops(engine, [{ now }, { now }]);
    const [a, b] = laptops;
    const ids = [];
    for (const text of ["The limit is 10 requests.", "The limit is 20 requests."])
      ids.push((await a.as(LOCAL_AGENT).remember({ text })).id);
    await sync();
    for (const [at, one] of laptops.entries()) {
      await one.remember({ type: "goal", text: ["Ship the beta.", "Win a customer."][at] });
      await one.review({ action: "accept", ids: [ids[at]], conflicts: "replace" });
    }
    await sync();
    expect(await memories(a, "active")).toEqual(await memories(b, "active"));
    expect(await listHeld(a, { type: "goal", status: "active" })).toEqual([
      "user: Win a customer.",
    ]);
    expect(await textsOf(a, "limit")).not.toEqual([]);
  });

  it("go by what each had seen, and not by their clocks", async () => {
    const [fast, slow] = ["2026-05-09T10:00:00Z", "2026-05-01T10:00:00Z"].map(clockAt);
    const { laptops, sync } = await openLaptops(engine, [{ now: fast.now }, { now: slow.now }]);
    const [a, b] = laptops;
    const old = await a.remember({ type: "decision", text: "Logs go to disk." });
    const { id } = await a.correct({ id: old.id, action: "supersede", text: "Logs go to Loki." });
    await sync();
    expect(await textsOf(b, "logs")).toEqual(["Logs go to Loki."]);
    expect((await b.resume()).text).toContain("Logs go to Loki.");
    await b.correct({ id, text: "Logs go to Splunk." });
    await sync(b, a);
    expect(await textsOf(a, "logs")).toEqual(["Logs go to Splunk."]);
  });

  it.each([0, 1])(
    "let the later of a person's statements replace the earlier, made on laptop %i",
    async (first) => {
      const { now } = clockAt("2026-05-01T10:00:00Z");
      const { laptops, sync } = await openLaptops(engine, [{ now }, { now }]);
      const [early, late] = [laptops[first], laptops[1 - first]];
      await say(early, "c1", ["Always use pnpm."]);
      const { id } = await early.remember({ text: "I live in Paris." });
      await say(late, "c2", ["We moved to bun."]);
      await late.remember({ text: "I live in Berlin." });
      await sync();
      for (const one of laptops) {
        expect(await memories(one, "active")).toEqual([
          "user: I live in Berlin.",
          "user: We moved to bun.",
        ]);
      }
      await manage(late, "undo", id);
      await sync(late, early, late);
      expect(await memories(early, "active")).toContain("user: I live in Paris.");
    },
  );

  it("carry personal memories, and records of work without their calls", async () => {
    const { laptops, sync, readFolder } = await openLaptops(engine);
    const [a, b] = laptops;
    await a.remember({ text: "I like short answers.", scope: "me" });
    const path = join(tempFolder(), "run.jsonl");
    const edit = { file_path: "/shop/src/cart.ts", old_string: "a", new_string: "wombat" };
    const call = {
      id: "1",
      type: "function",
      function: { name: "Edit", arguments: JSON.stringify(edit) },
    };
    const messages = [
      { role: "user", content: "Fix the quokka rounding in the cart." },
      { role: "assistant", content: null, tool_calls: [call] },
      { role: "tool", tool_call_id: "1", content: "Done." },
    ];
    writeFileSync(path, JSON.stringify({ id: "r1", messages }));
    await a.import({ path });
    await sync();
    expect(await textsOf(b, "short answers", { project: "other" })).toEqual([
      "I like short answers.",
    ]);
    const query = "which files did the last session touch?";
    const [record] = (await b.recall({ query })).results;
    expect(record.text).toMatch(/cart\.ts.*quokka rounding/s);
    expect(await textsOf(b, query)).toEqual(await textsOf(a, query));
    expect(readFolder()).not.toContain("wombat");
    expect(await sync(b, a)).toMatchObject([{ isWritten: false }, { isWritten: false }]);

    await redact(b, { ids: [record.id] });
    await sync(b, a);
    expect(readFolder()).not.toContain("quokka");
    expect(JSON.stringify(await readTables(a.stores.database))).not.toMatch(/quokka|wombat/);
  });

  it("tell apart two messages with one id, and give an imported one its true origin", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    const add = (one, conversation, id, content) =>
      one.messagesAdd({ conversation, messages: [{ id, role: "user", content }] });
    await add(a, "c1", "m1", "The printer jams.");
    await a.remember({ text: "Never push to main." });
    const path = join(tempFolder(), "chosen.jsonl");
    await a.export({ path, project: "default" });
    expect((await b.import({ path })).warnings.join()).toContain("keelson sync FOLDER");
    await add(a, "c1", "m2", "The scanner works.");
    await add(b, "c2", "m2", "The fax is gone.");

    await sync();
    for (const one of laptops)
      expect(await listHeld(one)).toEqual(
        ["Never push to main.", "The fax is gone.", "The printer jams.", "The scanner works."].map(
          (text) => `user: ${text}`,
        ),
      );
  });
});
