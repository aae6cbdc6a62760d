import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createIds, OWNER } from "@keelson/core-contracts";
import { createMemory, redactRecords } from "@keelson/memory";
import { createTextIndex } from "@keelson/retrieval";
import { cliIn, foundIn, tempFolder } from "@keelson/test-support";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { contractEngines, engines, sqlite } from "../support/engines.ts";
import { openKeelson, redact, textsOf } from "../support/keelson.ts";
import { readTables, searchTables } from "../support/tables.ts";

const SECRET = "The spare key to the quokka enclosure is under the third flowerpot.";

/** A store that says how many payloads it has read, and calls `watch.before` ahead of each transaction. */
async function openWatched(engine) {
  const place = await engine.place?.();
  const database = await (place ? engine.connect(place) : engine.open());
  const watch = { payloads: 0, before: undefined };
  const counted = database.tables().withPlugin({
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      watch.payloads += result.rows.filter((row) => "compressed" in row).length;
      return result;
    },
  });
  let isInside = false;
  async function transaction(work, options) {
    if (!isInside && watch.before) {
      isInside = true;
      await watch.before().finally(() => {
        isInside = false;
      });
    }
    return database.transaction(work, options);
  }
  const watched = { ...database, tables: () => counted, transaction };
  const { keelson } = await openKeelson({ open: () => watched });
  const findWord = async (word) => searchTables(await readTables(database), word);
  return { keelson, database, place, watch, findWord };
}

const forEndUser = (endUser, conversation) => ({ ...OWNER, onBehalfOf: { endUser, conversation } });

async function addResults(keelson, caller, conversation, texts) {
  const hooked = keelson.gate.conversation(caller, { entrance: "hook", conversation });
  for (const [at, value] of texts.entries())
    await hooked.admit(
      { id: `${value} ${at}`, name: "read", arguments: "{}" },
      { value, isError: false },
    );
}

const listTexts = (count, word) => Array.from({ length: count }, (_, at) => `${word} ${at}`);

async function countRows(database, table, condition = "1 = 1") {
  const counting = sql.raw(`select count(*) as n from ${table} where ${condition}`);
  return (await counting.execute(database.tables())).rows[0].n;
}

describe.each(contractEngines)("finding an end user's records, on $name", (engine) => {
  it("reads no more payloads when another customer's conversation grows", async () => {
    const { keelson, watch } = await openWatched(engine);
    await keelson.as(forEndUser("kit", "a")).remember({ text: SECRET, conversation: "a" });
    await addResults(keelson, forEndUser("kit", "a"), "a", ["quokka"]);
    const read = [];
    for (const count of [1, 15]) {
      await addResults(keelson, forEndUser("jo", "b"), "b", listTexts(count, `wombat${count}`));
      for (const selection of [{ endUser: "kit" }, { conversation: "a" }]) {
        watch.payloads = 0;
        const { erased } = await redact(keelson, { ...selection, confirm: false });
        expect(erased).toEqual({ memories: 1, runs: 1 });
        read.push(watch.payloads);
      }
    }
    expect(read[0]).toBeGreaterThan(0);
    expect(read.slice(2)).toEqual(read.slice(0, 2));
  });

  it("finds the runs that were stored before there was an index", async () => {
    const { keelson, database, findWord } = await openWatched(engine);
    await addResults(keelson, forEndUser("kit", "a"), "a", ["quokka"]);
    await addResults(keelson, forEndUser("jo", "b"), "b", ["wombat"]);
    await database.transaction((tx) =>
      sql`update event_payloads set end_user = null, conversation = null, is_filed = null`.execute(
        tx.tables(),
      ),
    );
    expect((await redact(keelson, { endUser: "kit" })).erased).toEqual({ runs: 1 });
    expect(await findWord("quokka")).toEqual([]);
    expect(await findWord("wombat")).not.toEqual([]);
  });
});

describe.each(engines)("a redaction in steps, on $name", (engine) => {
  it("previews with no transaction, and with the counts that it then gives", async () => {
    const { keelson, watch } = await openWatched(engine);
    const { id } = await keelson.remember({ text: SECRET });
    await addResults(keelson, OWNER, "a", [`Found: ${SECRET}`]);
    watch.before = () => Promise.reject(new Error("The store is locked."));
    const { erased, masked } = await redact(keelson, { ids: [id], confirm: false });
    expect([erased, masked.events > 0]).toEqual([{ memories: 1 }, true]);
    watch.before = undefined;
    expect(await redact(keelson, { ids: [id] })).toMatchObject({ erased, masked });
  });

  it("erases a long run in several transactions", async () => {
    const { keelson, database, watch, findWord } = await openWatched(engine);
    await addResults(keelson, forEndUser("kit", "a"), "a", listTexts(40, "quokka"));
    const erasedSoFar = [];
    watch.before = async () =>
      erasedSoFar.push(await countRows(database, "events", "type = 'journal.payload_erased'"));
    await redact(keelson, { endUser: "kit" });
    const sizes = erasedSoFar
      .slice(1)
      .map((count, at) => count - erasedSoFar[at])
      .filter(Boolean);
    expect(sizes[0]).toBeLessThanOrEqual(8);
    expect(sizes.length).toBeGreaterThan(3);
    expect(await findWord("quokka")).toEqual([]);
  });

  it("takes a long source out of the index in several transactions", async () => {
    const { keelson, database, watch, findWord } = await openWatched(engine);
    const path = join(tempFolder(), "long.md");
    const sections = listTexts(100, "# Part").map((title) => `${title}\n\n${SECRET.repeat(5)}`);
    writeFileSync(path, sections.join("\n\n"));
    await keelson.import({ path, project: "zoo" });
    const left = new Set();
    watch.before = async () => left.add(Number(await countRows(database, "search_entries")));
    await redact(keelson, { project: "zoo" });
    expect([...left].slice(0, 2)).toEqual([100, 92]);
    expect(await findWord("quokka")).toEqual([]);
  });

  it("also erases what the end user writes meanwhile, and nobody else's", async () => {
    const { keelson, watch, findWord } = await openWatched(engine);
    await addResults(keelson, forEndUser("kit", "a"), "a", listTexts(10, "quokka"));
    let steps = 0;
    watch.before = async () => {
      if (![1, 3].includes(++steps)) return;
      await keelson.as(forEndUser("kit")).remember({ text: `Keeps quokka number ${steps}.` });
      await addResults(keelson, forEndUser("kit", "a"), "a", [`quokka late ${steps}`]);
      await addResults(keelson, forEndUser("kit", `b${steps}`), `b${steps}`, ["quokka elsewhere"]);
      await keelson.as(forEndUser("jo")).remember({ text: "Keeps a wombat." });
    };
    await redact(keelson, { endUser: "kit" });
    expect(await findWord("quokka")).toEqual([]);
    expect(await textsOf(keelson.as(forEndUser("jo")), "wombat")).toEqual(["Keeps a wombat."]);
  });

  it("also takes a copy, and a memory that rests on the source, that are made meanwhile", async () => {
    const { keelson, watch, findWord } = await openWatched(engine);
    const { id } = await keelson.capture({ text: SECRET });
    watch.before = async () => {
      watch.before = undefined;
      await addResults(keelson, OWNER, "a", [`Recalled: ${SECRET}`]);
      const quote = "under the third flowerpot";
      await keelson.remember({ text: "Numbats hide things in pots.", sources: [id], quote });
    };
    await redact(keelson, { ids: [id] });
    expect([await findWord("quokka"), await findWord("numbat")]).toEqual([[], []]);
    expect(await findWord("recalled: ███")).toEqual(["event_payloads"]);
  });

  it("can instead be made in a host's own transaction, which takes all of it back", async () => {
    const { keelson } = await openWatched(engine);
    const { database, journal, artifacts } = keelson.stores;
    const index = createTextIndex();
    const memory = createMemory({
      database,
      journal,
      artifacts,
      index,
      now: Date.now,
      ids: createIds(Date.now),
    });
    await keelson.remember({ text: SECRET });
    const host = { parts: [journal.part, artifacts.part, index.part] };
    const erase = (to) => redactRecords(to, host, { project: "default", reason: "Private." });
    const findWord = async () => searchTables(await readTables(database), "quokka");

    const undone = memory.writeAs(OWNER, (to) =>
      erase(to).then(() => Promise.reject(new Error("No."))),
    );
    await expect(undone).rejects.toThrow("No.");
    expect(await findWord()).not.toEqual([]);
    expect((await memory.writeAs(OWNER, erase)).erased).toEqual({ memories: 1 });
    expect(await findWord()).toEqual([]);
  });

  it("says that nothing matches in a project that is erased already", async () => {
    const { keelson, findWord } = await openWatched(engine);
    await keelson.remember({ text: SECRET, project: "zoo" });
    await keelson.messagesAdd({
      project: "zoo",
      conversation: "a",
      messages: [{ role: "user", content: SECRET }],
    });
    await redact(keelson, { project: "zoo" });
    expect(await findWord("quokka")).toEqual([]);
    await expect(redact(keelson, { project: "zoo" })).rejects.toThrow("redacted already");
  });
});

describe("a redaction that is interrupted", () => {
  /** Stops it before its nth transaction. Returns undefined if it had fewer. */
  async function interrupt(nth) {
    const opened = await openWatched(sqlite);
    const { keelson, watch } = opened;
    const { id } = await keelson.remember({ text: SECRET });
    await addResults(keelson, OWNER, "a", listTexts(3, `Found: ${SECRET}`));
    let steps = 0;
    watch.before = async () => {
      if (++steps >= nth) throw new Error("Killed.");
    };
    const error = await redact(keelson, { ids: [id] }).then(
      () => undefined,
      (thrown) => thrown,
    );
    watch.before = undefined;
    return error && { ...opened, ids: [id] };
  }

  it("is shown as unfinished, and is finished by running it again, wherever it stopped", async () => {
    let nth = 2;
    for (let stopped = await interrupt(nth); stopped; stopped = await interrupt(++nth)) {
      const { keelson, place, ids } = stopped;
      expect(await keelson.stores.jobs.unfinished()).toHaveLength(1);
      expect(await redact(keelson, { ids, confirm: false })).toMatchObject({ unfinished: true });
      expect(await redact(keelson, { ids })).toMatchObject({
        erased: { memories: 1 },
        scrubbed: true,
      });
      expect(await foundIn(dirname(place), ["quokka", "found: "])).toEqual(["found: "]);
      expect(await keelson.stores.jobs.unfinished()).toEqual([]);
      expect((await keelson.verify()).ok).toBe(true);
    }
    expect(nth).toBeGreaterThan(5);
  }, 120_000);

  it("is finished by its job, if nobody runs it again", async () => {
    const { keelson, database, place } = await interrupt(3);
    const { jobs } = keelson.stores;
    const [{ id, kind }] = await jobs.unfinished();
    expect(kind).toBe("store.redact");
    const cli = cliIn({ "home/config.yaml": "" });
    await keelson.backup({ path: join(cli.cwd, "home/keelson.db") });
    const { stdout } = await cli.run("doctor");
    expect(stdout).toContain("A redaction is unfinished");

    await database.transaction((tx) => jobs.wake(tx, id));
    await jobs.runDue();
    expect(await foundIn(dirname(place), ["quokka"])).toEqual([]);
    expect(await jobs.unfinished()).toEqual([]);
  });
});
