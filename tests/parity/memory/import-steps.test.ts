import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it, vi } from "vitest";
import { contractEngines, engines, sqlite } from "../support/engines.ts";
import { aMessage, openKeelson, redact, textsOf } from "../support/keelson.ts";
import { readTables } from "../support/tables.ts";

const count = (length, make) => Array.from({ length }, (_, n) => make(n));
const aLongDocument = (word, sections = 100) =>
  count(sections, (n) => `# Part ${n}\n\nThe ${word} sleeps in den${n}.`).join("\n\n");
const aLongRun = (length) => ({
  id: "r",
  messages: count(length, (n) => ({ role: "user", content: `Step ${n}.` })),
});
const memoriesOf = (texts) => ({ results: texts.map((memory, n) => ({ id: `id${n}`, memory })) });

/** Opens a store in which `hooks.before` runs ahead of each transaction, and can fail it as a kill would. */
async function openWatched(engine) {
  const hooks = { before: undefined, transactions: 0, statements: 0 };
  const database = await engine.open();
  const counter = {
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      hooks.statements += 1;
      return result;
    },
  };
  async function transaction(work, options) {
    hooks.transactions += 1;
    await hooks.before?.(hooks.transactions);
    return database.transaction(
      (tx) => work({ ...tx, tables: () => tx.tables().withPlugin(counter) }),
      options,
    );
  }
  const opened = await openKeelson({ open: async () => ({ ...database, transaction }) });
  const watch = (before) => Object.assign(hooks, { before, transactions: 0, statements: 0 });
  return { ...opened, database, hooks, watch };
}

/** Fails every transaction after the first few, so that not even tidying up gets through. */
const killAfter = (steps) => (step) => {
  if (step > steps) throw new Error("Killed.");
};

/** What a store holds, without the ids, salts and times that differ between any two. */
async function describeStore(database) {
  const tables = await readTables(database);
  const list = (rows, pick) => rows.map((row) => JSON.stringify(pick(row))).sort();
  const terms = new Map(tables.search_terms.map((row) => [row.seq, row.terms]));
  const stable = (id) => (id.startsWith("mem_") ? "" : id);
  return {
    events: list(tables.events, ({ type, stream, version }) => [type, stable(stream), version]),
    payloads: list(tables.event_payloads, ({ body }) => body?.replace(/mem_\w+/g, "")),
    artifacts: list(tables.artifact_versions, ({ id, version, status }) => [
      stable(id),
      version,
      status,
    ]),
    texts: list(tables.artifact_bodies, ({ body }) => JSON.parse(body).text),
    entries: list(tables.search_entries, (row) => [
      row.version,
      row.position,
      row.span_start,
      terms.get(row.seq),
    ]),
    totals: tables.search_totals.reduce((sum, { entries }) => sum + entries, 0),
    keys: tables.idempotency_keys.map(({ id }) => id).sort(),
  };
}

describe.each(contractEngines)("an import's steps on $name", (engine) => {
  it("keeps a lease and a cursor, and indexes a long document in pieces", async () => {
    const { keelson, database, watch } = await openWatched(engine);
    const line = { type: "user", uuid: "u", sessionId: "s", message: { content: "Hello." } };
    const path = tempFolder({
      "a.md": aLongDocument("otter", 40),
      "b.jsonl": [line],
      "c.json": JSON.stringify(memoriesOf(["Tea."])),
    });
    const leases = [];
    watch(async () =>
      leases.push(
        (await database.tables().selectFrom("import_leases").selectAll().execute()).length,
      ),
    );
    await keelson.import({ path });
    writeFileSync(join(path, "a.md"), aLongDocument("badger", 40));
    await keelson.import({ path });
    await keelson.messagesFollow({ path: join(path, "b.jsonl") });

    expect(leases).toContain(1);
    expect(await readTables(database)).toMatchObject({
      import_leases: [],
      transcript_cursors: [{}],
    });
    expect(await textsOf(keelson, "otter")).toEqual([]);
    expect(await textsOf(keelson, "den39")).toEqual(["# Part 39\n\nThe badger sleeps in den39."]);
  });
});

describe.each(engines)("an import in steps on $name", (engine) => {
  it("ends the same after a kill at any step and a rerun as after one clean run", async () => {
    const path = tempFolder();
    async function prepare() {
      const opened = await openWatched(engine);
      rmSync(path, { recursive: true });
      mkdirSync(path);
      const write = (name, value) => writeFileSync(join(path, name), value);
      write("changed.md", aLongDocument("otter", 40));
      write("gone.md", aLongDocument("stoat", 40));
      write("mem0.json", JSON.stringify(memoriesOf(["Fact 0 is old."])));
      await opened.keelson.import({ path });

      rmSync(join(path, "gone.md"));
      write("changed.md", aLongDocument("badger", 70));
      write("short.md", "A short note.");
      write("mem0.json", JSON.stringify(memoriesOf(count(60, (n) => `Fact ${n % 55} holds.`))));
      write("chat.json", JSON.stringify(count(140, (n) => aMessage(`m${n}`, `Message ${n}.`))));
      write("run.json", JSON.stringify([aLongRun(140)]));
      return opened;
    }
    const clean = await prepare();
    expect(await clean.keelson.import({ path })).toEqual({
      imported: { documents: 2, messages: 140, runs: 1, memories: 55 },
      unchanged: { memories: 5 },
      removed: { documents: 1 },
      skipped: {},
      projects: ["default"],
    });
    const expected = await describeStore(clean.database);

    let steps = 0;
    for (let isKilled = true; isKilled; steps += 1) {
      const { keelson, database, watch } = await prepare();
      watch(killAfter(steps));
      isKilled = await keelson.import({ path }).then(
        () => false,
        ({ message }) => message.includes("Killed"),
      );
      watch();
      const { imported, unchanged } = await keelson.import({ path });

      const total = (kind) => (imported[kind] ?? 0) + (unchanged[kind] ?? 0);
      expect(["documents", "messages", "runs", "memories"].map(total)).toEqual([2, 140, 1, 60]);
      expect(await describeStore(database)).toEqual(expected);
      expect((await keelson.verify()).problems).toEqual([]);
      await keelson.close();
    }
    expect(steps).toBeGreaterThan(8);
  }, 240_000);

  it.each([
    [
      "a reused id",
      "z.jsonl",
      [aMessage("m0", "Different.")],
      /z\.jsonl:1: message m0 is stored already/,
    ],
    [
      "an id that the store has",
      "z.jsonl",
      [aMessage("old", "Different.")],
      /z\.jsonl:1: message old is stored/,
    ],
    ["a closed project", "z.jsonl", [aMessage("z", "Hi.", { project: "hr" })], /hr/],
    [
      "a memory with no text field",
      "z.json",
      '{"results":[{"id":1,"memory":"a"},{"id":2}]}',
      /result 2/,
    ],
    ["JSON that is cut short", "z.jsonl", '{"id":"z","role":"user"', /z\.jsonl/],
  ])("opens no transaction when the last file has %s", async (_, name, content, message) => {
    const { keelson, keyed, hooks, watch } = await openWatched(engine);
    await keelson.import({ path: tempFolder({ "a.jsonl": [aMessage("old", "Fine.")] }) });
    const limited = await keyed({ projects: ["default"] });
    const path = tempFolder({
      "a.md": "Fine.",
      "b.json": JSON.stringify(memoriesOf(["Fine."])),
      "c.jsonl": count(300, (n) => aMessage(`m${n}`, "Fine.")),
      [name]: content,
    });
    watch();

    await expect(limited.import({ path })).rejects.toThrow(message);
    expect(hooks.transactions).toBe(0);
  });

  it("stores what it checked, though the file changes afterwards, and lets a writer in between its steps", async () => {
    const { keelson, database, watch } = await openWatched(engine);
    const path = join(
      tempFolder({ "a.jsonl": count(1200, (n) => aMessage(`m${n}`, "Fine.")) }),
      "a.jsonl",
    );
    const stored = [];
    watch(async () => {
      writeFileSync(path, "Broken.");
      stored.push(
        (
          await database.transaction((tx) =>
            tx.tables().selectFrom("events").select("id").execute(),
          )
        ).length,
      );
    });

    expect((await keelson.import({ path })).imported).toEqual({ messages: 1200 });
    const sizes = stored.slice(1).map((total, at) => total - stored[at]);
    expect(sizes.length).toBeGreaterThan(2);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(1000);
  });

  it("adds many messages in steps if they have ids, and otherwise all or none", async () => {
    const { keelson, database, watch } = await openWatched(engine);
    const add = (toId) =>
      keelson.messagesAdd({
        conversation: "c",
        messages: count(500, (n) => ({ id: toId(n), role: "user", content: `Message ${n}.` })),
      });
    const countStored = async () => (await readTables(database)).events.length;

    watch(killAfter(1));
    await expect(add((n) => `m${n}`)).rejects.toThrow("Killed");
    expect(await countStored()).toBe(40);
    watch();
    expect(new Set((await add((n) => `m${n}`)).ids).size).toBe(500);
    watch(killAfter(1));
    await add(() => undefined);
    expect(await countStored()).toBe(1000);
  });

  it("adds megabytes without ids in steps, and a retry stores each once", async () => {
    const { keelson, database, watch } = await openWatched(engine);
    const messages = count(21, () => ({ role: "user", content: `Same.${" ".repeat(100_000)}` }));
    const add = () => keelson.messagesAdd({ conversation: "c", messages });
    const countStored = async () => (await readTables(database)).events.length;

    watch(killAfter(2));
    await expect(add()).rejects.toThrow("Killed");
    expect(await countStored()).toBe(2);
    watch();
    expect(new Set((await add()).ids).size).toBe(21);
    expect(await countStored()).toBe(21);
  });

  it("lets the event loop turn while it adds many messages in one transaction", async () => {
    const { keelson, hooks, watch } = await openWatched(engine);
    const seen = new Set();
    let timer;
    const note = () => {
      seen.add(hooks.statements);
      timer = setImmediate(note);
    };
    watch(note);
    const messages = count(1000, (n) => ({ role: "user", content: `Message ${n}.` }));
    await keelson.messagesAdd({ conversation: "c", messages });
    clearImmediate(timer);
    expect(hooks.transactions).toBe(1);
    expect([...seen].filter((done) => done > 0 && done < hooks.statements)).not.toEqual([]);
  });

  it("takes no lock for what is stored already", async () => {
    const { keelson, hooks, watch } = await openWatched(engine);
    const path = tempFolder({
      "a.md": aLongDocument("otter"),
      "b.jsonl": [aMessage("m", "Fine.")],
      "c.json": JSON.stringify(memoriesOf(["Tea."])),
    });
    await keelson.import({ path });
    watch();

    expect((await keelson.import({ path })).unchanged).toEqual({
      documents: 1,
      messages: 1,
      memories: 1,
    });
    expect(hooks.transactions).toBe(0);
  });

  it("stores new memories with a few statements for each step", async () => {
    const { keelson, hooks, watch } = await openWatched(engine);
    await keelson.remember({ text: "We deploy on Tuesdays." });
    const path = tempFolder({
      "a.json": JSON.stringify(memoriesOf(count(400, (n) => `Otter ${n} likes clams.`))),
    });
    watch();
    await keelson.import({ path });

    expect(hooks.statements).toBeGreaterThan(0);
    expect(hooks.statements).toBeLessThan(400);
  });

  it("finds duplicates and conflicts as each memory comes, and an update can be undone after an interruption", async () => {
    const { keelson, database, watch } = await openWatched(engine);
    const tuesday = await keelson.remember({ text: "We deploy on Tuesdays." });
    const filler = count(200, (n) => `Otter ${n} likes clams.`);
    const fileOf = (...texts) => tempFolder({ "a.json": JSON.stringify(memoriesOf(texts)) });
    await keelson.import({ path: fileOf("The kettle is red.") });
    const path = fileOf(
      "The kettle is blue.",
      "We deploy on Fridays.",
      "we deploy on fridays",
      ...filler,
      "Ana uses npm.",
    );
    watch(killAfter(1));
    await expect(keelson.import({ path })).rejects.toThrow("Killed");
    let pnpm;
    watch(async (step) => {
      if (step === 1) pnpm = await keelson.remember({ text: "Ana uses pnpm." });
    });
    await keelson.import({ path });

    const rows = (await readTables(database)).artifact_bodies.map(({ id, body }) => ({
      id,
      ...JSON.parse(body),
    }));
    const find = (text) => rows.filter((row) => row.text.toLowerCase().startsWith(text));
    expect(find("we deploy on fri")).toMatchObject([{ conflicts: [tuesday.id] }]);
    expect(find("ana uses npm")).toMatchObject([{ conflicts: [pnpm.id] }]);
    await keelson.manage({ ids: [find("the kettle is blue")[0].id], action: "undo" });
    await keelson.import({ path });
    expect(await textsOf(keelson, "kettle")).toEqual(["The kettle is red."]);
  });

  it("holds a redaction back until it has stored everything", async () => {
    const { keelson, database, watch } = await openWatched(engine);
    const path = tempFolder({
      "a.jsonl": count(300, (n) => aMessage(`m${n}`, `The quokka is number ${n}.`)),
    });
    let redaction;
    // Leases go by the real time, which a busy machine could let pass.
    vi.useFakeTimers({ toFake: ["Date"] });
    watch((step) => {
      if (step === 2) redaction = redact(keelson, { text: "quokka" });
    });
    const counts = await keelson.import({ path }).finally(() => vi.useRealTimers());
    await redaction;

    expect(counts.warnings).toBeUndefined();
    expect(JSON.stringify(await readTables(database))).not.toContain("quokka");
  });

  it.each([
    ["a run", { "a.jsonl": [aLongRun(1200)] }, "events", "stream"],
    ["a document", { "a.md": aLongDocument("otter", 600) }, "artifacts", "id"],
  ])(
    "does not go on with %s that is erased while the import is stalled",
    async (_, files, table, column) => {
      const { keelson, database, watch } = await openWatched(engine);
      const path = tempFolder(files);
      watch(async (step) => {
        if (step !== 2) return;
        await database.transaction((tx) => tx.tables().deleteFrom("import_leases").execute());
        const row = await database.tables().selectFrom(table).select(column).executeTakeFirst();
        await redact(keelson, { ids: [row[column]] });
      });

      expect((await keelson.import({ path })).warnings).toEqual([
        expect.stringContaining("A redaction ran"),
      ]);
      expect((await keelson.import({ path })).imported).toEqual({});
      const tables = await readTables(database);
      expect(tables.search_entries).toEqual([]);
      expect(JSON.stringify(tables)).not.toMatch(/Step \d|otter/);
    },
  );
});

it("records the repositories that transcripts name only once all of them are good", async () => {
  const { keelson, database } = await openWatched(sqlite);
  const aLine = (cwd) => ({
    type: "user",
    uuid: cwd,
    sessionId: cwd,
    cwd,
    message: { content: "Hello." },
  });
  const path = tempFolder({
    "a.jsonl": [aLine("/gone/a/shop"), aLine("/gone/b/shop")],
    "z.jsonl": [{ id: "z", role: "x" }],
  });

  await expect(keelson.import({ path })).rejects.toThrow("z.jsonl:1");
  expect((await readTables(database)).checkouts).toEqual([]);
  rmSync(join(path, "z.jsonl"));
  expect(await keelson.import({ path })).toMatchObject({
    imported: { messages: 2 },
    projects: ["b-shop", "shop"],
  });
});
