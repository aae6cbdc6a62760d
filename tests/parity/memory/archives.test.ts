import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { tempFolder, zipOf } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { sqlite } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";

const MIB = 2 ** 20;
const lineOf = (id, more) =>
  `${JSON.stringify({ id, session: "s", role: "user", time: "2026-05-08", content: "Hi.", ...more })}\n`;
const blankLines = (mib) => lineOf("m") + "\n".repeat(mib * MIB);
const pathOf = (name, bytes) => join(tempFolder({ [name]: bytes }), name);

async function load(name, bytes) {
  const { keelson } = await openKeelson(sqlite);
  const outcome = await keelson.import({ path: pathOf(name, bytes) }).catch((error) => error);
  return { outcome, stored: (await keelson.list({ kind: "message" })).items.length };
}

/** Overwrites four bytes of the first entry's record in a zip's central directory. */
function forge(zip, offset, value) {
  zip.writeUInt32LE(value, zip.indexOf("PK\x01\x02") + offset);
  return zip;
}
const [CHECKSUM, EXPANDED_SIZE] = [16, 24];

describe("a compressed file", () => {
  const manyBlank = (ending) =>
    Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`${n}.${ending}`, " ".repeat(4 * MIB)]));

  it.each([
    ["a zip with one such file", "a.zip", () => zipOf({ "a.jsonl": blankLines(17) })],
    [
      "a zip of many documents",
      "a.zip",
      () => zipOf({ "0.jsonl": lineOf("m"), ...manyBlank("md") }),
    ],
    ["a zip of other programs' JSON", "a.zip", () => zipOf(manyBlank("json"))],
    ["a gzipped file", "a.jsonl.gz", () => gzipSync(blankLines(17))],
  ])("is refused whole if it expands further than text does: %s", async (_, name, pack) => {
    expect(await load(name, await pack())).toMatchObject({
      outcome: { code: "input_too_large", message: expect.stringContaining("unpack it first") },
      stored: 0,
    });
  });

  const LOG = '{"type":"summary","leafUuid":"a"}\n';
  const spreadOut = Array.from({ length: 60 }, (_, at) => [`${at}.jsonl`, "{}\n".repeat(1000)]);

  it.each([
    ["empty records", "a.zip", () => zipOf({ "a.jsonl": LOG + "{}\n".repeat(MIB) })],
    ["broken lines", "a.jsonl.gz", () => gzipSync(LOG + "x\n".repeat(MIB))],
    ["a list", "a.zip", () => zipOf({ "a.json": `[{"chat_messages":[]}${",{}".repeat(MIB)}]` })],
    ["passages", "a.zip", () => zipOf({ "a.md": "# a\nb\n".repeat(60_000) })],
    ["many files", "a.zip", () => zipOf(Object.fromEntries(spreadOut))],
  ])("is refused whole if it packs more records than real data does: %s", async (_, name, pack) => {
    expect((await load(name, await pack())).outcome).toMatchObject({
      code: "input_too_large",
      message: expect.stringContaining("over 50,000 records"),
    });
  });

  it("is read with any number of records that differ as real ones do", async () => {
    const lines = Array.from({ length: 51_000 }, (_, at) => `{"leafUuid":"${at * 7919}"}\n`);
    const { outcome } = await load("a.zip", await zipOf({ "a.jsonl": LOG + lines.join("") }));
    expect(outcome.imported).toEqual({});
  });

  it("is refused by eval too", async () => {
    const { keelson } = await openKeelson(sqlite);
    const path = pathOf("cases.jsonl.gz", gzipSync("\n".repeat(17 * MIB)));
    await expect(keelson.eval({ path })).rejects.toThrow("unpack it first");
  });

  it.each([
    ["understates a size", EXPANDED_SIZE, "too many bytes"],
    ["has a wrong checksum", CHECKSUM, "a.md does not match its checksum"],
  ])("is refused whole if it %s", async (_, field, message) => {
    const zip = await zipOf({ "a.md": "Ferns and moss.", "b.jsonl": lineOf("m") });
    expect(await load("a.zip", forge(zip, field, 3))).toMatchObject({
      outcome: { code: "file_unusable", message: expect.stringContaining(message) },
      stored: 0,
    });
  });

  it("is refused if it declares over 100,000 files", async () => {
    // Only a Zip64 end record, with its locator, can declare so many.
    const zip = Buffer.alloc(56 + 20 + 22);
    zip.write("PK\x06\x06");
    zip.writeUInt32LE(100_001, 32);
    zip.write("PK\x06\x07", 56);
    zip.write("PK\x05\x06", 76);
    zip.writeUInt16LE(0xffff, 86);
    expect((await load("a.zip", zip)).outcome.message).toContain("over 100,000 files");
  });

  it("is read at any size if it shrank as text does, whatever lies unread beside it", async () => {
    const numbers = Array.from({ length: 300_000 }, (_, at) => at).join(" ");
    const text = Array.from({ length: 10 }, (_, at) => lineOf(at, { numbers })).join("");
    expect(text.length).toBeGreaterThan(16 * MIB);
    const zip = await zipOf({ "a.jsonl": text, "b.bmp": "\0".repeat(17 * MIB) });

    expect((await load("a.zip", zip)).stored).toBe(10);
    expect((await load("a.jsonl.gz", gzipSync(text, { level: 1 }))).stored).toBe(10);
  });

  it("is not unpacked from inside another, and says so", async () => {
    const inner = { "a.zip": await zipOf({ "a.md": "Ferns." }), "b.md.gz": gzipSync("Moss.") };
    expect((await load("a.zip", await zipOf(inner))).outcome.skipped).toEqual({
      "archive that must be imported by name": 2,
    });
  });

  it("names a mistake's line after a run of blank ones", async () => {
    const { outcome } = await load("a.jsonl.gz", gzipSync(`${blankLines(1)}{"id":`));
    expect(outcome.message).toContain(`a.jsonl.gz:${MIB + 2}: this is not a JSON object`);
  });
});
