import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scriptedEngine } from "@keelson/runtime";
import { foundIn, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { contractEngines, postgres, sqlite } from "../support/engines.ts";
import { aMessage, aRun, openKeelson, redact, textsOf } from "../support/keelson.ts";

const SECRET = "quokkazebra";
const model = scriptedEngine([{ text: "Done." }]);

/** Stores the secret in every way that text can be stored, and returns the id of each copy. */
async function fill(keelson) {
  const path = tempFolder({
    "chat.jsonl": [aMessage("m1", `The word is ${SECRET}.`), aMessage("m2", "The word is out.")],
    "runs.jsonl": [aRun("r1", SECRET)],
    "doc.md": `The old word is ${SECRET}.`,
  });
  await keelson.import({ path });
  writeFileSync(join(path, "doc.md"), `The new word is ${SECRET}.`);
  await keelson.import({ path });
  await keelson.remember({ text: `Remember the word ${SECRET}.` });
  await keelson.capture({ text: `A note of the word ${SECRET}.` });
  const { entityId } = await keelson.keyCreate({ name: SECRET });

  const recorded = (await keelson.runsList()).runs[0];
  const reader = await keelson.run({ task: "Think of a word." });
  const teller = await keelson.run({ task: `Say ${SECRET}.` });
  const { results } = await keelson.recall({ query: SECRET });
  expect(results).toHaveLength(4);
  return { path, reader, ids: [...results.map(({ id }) => id), entityId, recorded.id, teller.id] };
}

async function exported(keelson) {
  const { path } = await keelson.export({ path: join(tempFolder(), "store.jsonl") });
  return { path, text: readFileSync(path, "utf8") };
}

describe.each(contractEngines)("redaction on $name", (engine) => {
  it("erases across every package, stays erased on a second import, and still verifies", async () => {
    const { keelson } = await openKeelson(engine, { model });
    const { path, reader, ids } = await fill(keelson);
    expect(JSON.stringify(reader.recalled)).toContain(SECRET);

    await redact(keelson, { ids });
    expect(await textsOf(keelson, `word ${SECRET}`)).toEqual(["The word is out."]);
    expect(await keelson.import({ path })).toMatchObject({
      imported: {},
      skipped: { "redacted earlier": 2 },
    });
    await keelson.reindex();

    expect(await textsOf(keelson, `word ${SECRET}`)).toEqual(["The word is out."]);
    expect(JSON.stringify(await keelson.runsShow({ id: reader.id }))).not.toContain(SECRET);
    expect((await keelson.runsShow({ id: ids.at(-1) })).status).toBe("redacted");
    expect((await exported(keelson)).text).not.toContain(SECRET);
    expect((await keelson.verify()).ok).toBe(true);
    await expect(redact(keelson, { ids: [ids[0]] })).rejects.toMatchObject({
      code: "record_not_found",
    });
  });
});

describe("redaction in SQLite's files", () => {
  async function open() {
    const place = await sqlite.place();
    const { keelson } = await openKeelson({ open: () => sqlite.connect(place) }, { model });
    const holdsSecret = async () => (await foundIn(dirname(place), [SECRET])).length > 0;
    return { keelson, holdsSecret };
  }

  it("leaves no byte of the text, while the store is still open", async () => {
    const { keelson, holdsSecret } = await open();
    const { ids } = await fill(keelson);
    expect(await holdsSecret()).toBe(true);

    expect((await redact(keelson, { ids })).scrubbed).toBe(true);
    expect(await keelson.stores.jobs.unfinished()).toEqual([]);
    expect(await holdsSecret()).toBe(false);
  });

  it("says so when a reader is in the way, and leaves a job that finishes the work", async () => {
    const { keelson, holdsSecret } = await open();
    const { id } = await keelson.remember({ text: SECRET });
    const { database, jobs } = keelson.stores;
    await database.snapshot(async (reader) => {
      await jobs.part.dump(reader).next();
      expect(await redact(keelson, { ids: [id] })).toMatchObject({
        scrubbed: false,
        note: expect.stringContaining("is in use"),
      });
    });
    expect(await holdsSecret()).toBe(true);

    await jobs.runDue();
    expect(await holdsSecret()).toBe(false);
  });
});

describe.each(contractEngines)("backup on $name", (engine) => {
  it("holds one whole state, though writes go on, and opens as a store", async () => {
    const { keelson } = await openKeelson(engine);
    await keelson.remember({ text: "Before the backup." });
    const writes = [1, 2, 3].map((n) => keelson.capture({ text: `During the backup ${n}.` }));
    const { path, format } = await keelson.backup({ path: join(tempFolder(), "backup") });
    await Promise.all(writes);

    const { keelson: restored } = await openKeelson(
      format === "sqlite" ? { open: () => sqlite.connect(path) } : engine,
    );
    if (format === "export") await restored.import({ path });
    expect((await restored.verify()).ok).toBe(true);
    expect(await textsOf(restored, "before")).toEqual(["Before the backup."]);
    await expect(keelson.backup({ path })).rejects.toThrow(/already exists/);
  });
});

describe("export and import", () => {
  it("carry a whole store from SQLite to Postgres and back, unchanged", async () => {
    const { keelson: first } = await openKeelson(sqlite, { model });
    const { ids, reader } = await fill(first);
    await redact(first, { ids: [ids[0]] });
    await redact(first, { text: SECRET });
    const { key } = await first.keyCreate({ name: "survivor" });
    const seen = [];
    const follower = { name: "f", handle: async (_, events) => void seen.push(...events) };
    await first.stores.journal.catchUp(first.stores.database, follower);
    const original = await exported(first);

    let latest = original;
    for (const engine of [postgres, sqlite]) {
      const { keelson } = await openKeelson(engine);
      await keelson.import({ path: latest.path });
      latest = await exported(keelson);

      expect(latest.text).toBe(original.text);
      expect(await keelson.recall({ query: "word" })).toEqual(
        await first.recall({ query: "word" }),
      );
      expect(await keelson.runsShow({ id: reader.id })).toEqual(
        await first.runsShow({ id: reader.id }),
      );
      expect(await keelson.authenticate(key)).toEqual(await first.authenticate(key));
      await keelson.remember({ text: "Life goes on." });
      expect(await keelson.stores.journal.catchUp(keelson.stores.database, follower)).toBe(1);
      expect((await keelson.verify()).ok).toBe(true);
    }
  });

  describe.each(contractEngines)("into $name", (engine) => {
    it.each([
      ["cut short", (text) => text.replace(/.*\n$/, ""), /cut short/],
      ["edited", (text) => text.replace("Tuesday", "Friday"), /had its body altered/],
      ["short of a row", (text) => text.replace(/.*event_payloads.*\n/, ""), /expected \d+ rows/],
      [
        "from a later release",
        (text) => text.replace(/"events":\d+/, '"events":99'),
        /a newer Keelson/,
      ],
      [
        "given a strange column",
        (text) => text.replace('"row":{', '"row":{"x":1,'),
        /x is not a known field/,
      ],
    ])("refuse a file that is %s, and load none of it", async (_, spoil, message) => {
      const { keelson: source } = await openKeelson(sqlite);
      await source.remember({ text: "Deploys happen on Tuesday." });
      const { path, text } = await exported(source);
      writeFileSync(path, spoil(text));

      const { keelson } = await openKeelson(engine);
      await expect(keelson.import({ path })).rejects.toThrow(message);
      expect((await keelson.verify()).checked).toEqual({ events: 0, artifacts: 0 });
    });

    it("neither overwrite a file nor load into a store that holds anything", async () => {
      const { keelson } = await openKeelson(engine);
      await keelson.remember({ text: "Something." });
      const { path, text } = await exported(keelson);

      await expect(keelson.export({ path })).rejects.toThrow(/already exists/);
      await expect(keelson.import({ path })).rejects.toMatchObject({ code: "store_not_empty" });
      expect(readFileSync(path, "utf8")).toBe(text);
    });
  });
});
