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

/** A zip of five zips, each of which holds this text. */
async function zipMany(text) {
  const inner = await zipOf({ "a.jsonl": text });
  return zipOf(Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`${n}.zip`, inner])));
}

/** A frame of RFC 8878 with the text as it is, and then blocks of 128 KiB of line ends. */
function zstandardOf(text, { blankBlocks = 1, windowLog = 21 } = {}) {
  const block = (type, size, content, isLast) => {
    const header = Buffer.alloc(3);
    header.writeUIntLE(size * 8 + type * 2 + Number(isLast), 0, 3);
    return [header, Buffer.from(content)];
  };
  const blanks = Array.from({ length: blankBlocks }, (_, at) =>
    block(1, MIB / 8, "\n", at === blankBlocks - 1),
  );
  const start = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) * 8]);
  return Buffer.concat([start, ...block(0, text.length, text, false), ...blanks.flat()]);
}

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
    ["a Zstandard file", "a.jsonl.zst", () => zstandardOf(lineOf("m"), { blankBlocks: 136 })],
    ["a gzipped document in a zip", "a.zip", () => zipOf({ "a.md.gz": gzipSync(blankLines(17)) })],
    ["zips in a zip that are each within the limit", "a.zip", () => zipMany(blankLines(4))],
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
    ["zips in a zip", "a.zip", () => zipMany(LOG + "{}\n".repeat(20_000))],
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

  it("names a mistake's line after a run of blank ones", async () => {
    const { outcome } = await load("a.jsonl.gz", gzipSync(`${blankLines(1)}{"id":`));
    expect(outcome.message).toContain(`a.jsonl.gz:${MIB + 2}: this is not a JSON object`);
  });
});

describe("archives as people get them", () => {
  const nest = async (depth) =>
    zipOf(depth === 1 ? { "a.jsonl": lineOf("m") } : { "in/a.zip": await nest(depth - 1) });

  async function loadFolder(files) {
    const { keelson } = await openKeelson(sqlite);
    const path = tempFolder(files);
    return { keelson, path, counts: await keelson.import({ path }) };
  }

  it("are read from a folder and from each other, once however often they are imported", async () => {
    const { keelson, path, counts } = await loadFolder({
      "batch-0.zip": await zipOf({ "a.jsonl": lineOf(1) }),
      "more/batch-1.ZIP": await zipOf({
        "Activity/part.zip": await zipOf({ "a.jsonl": lineOf(2), "a.md": "Ferns." }),
        "b.jsonl.gz": gzipSync(lineOf(3)),
      }),
      "c.jsonl.gz": gzipSync(lineOf(4)),
      "d.jsonl.zst": zstandardOf(lineOf(5)),
    });

    expect(counts).toMatchObject({ imported: { messages: 5, documents: 1 }, skipped: {} });
    const again = await keelson.import({ path });
    expect([again.imported, again.removed]).toEqual([{}, {}]);
  });

  it("are read four deep, and refused beyond", async () => {
    expect((await load("a.zip", await nest(4))).stored).toBe(1);
    expect((await load("a.zip", await nest(5))).outcome.message).toContain(
      "is inside 4 other archives",
    );
  });

  it("are named and passed over if they cannot be opened", async () => {
    const locked = await zipOf({ "a.md": "Moss." });
    locked[locked.indexOf("PK\x01\x02") + 8] |= 1;
    const { counts } = await loadFolder({
      "cut.zip": (await nest(1)).subarray(0, 40),
      "locked.zip": locked,
      "whole.zip": await zipOf({ "a.jsonl": lineOf("m"), "fake.zip": "Not one." }),
    });

    expect(counts.imported).toEqual({ messages: 1 });
    expect(Object.keys(counts.skipped)).toEqual([
      expect.stringContaining("cut.zip is not a whole zip archive"),
      expect.stringMatching(/^encrypted .*locked\.zip/),
      expect.stringContaining("fake.zip is not a whole zip archive"),
    ]);
  });

  it("store nothing if an inner one turns out to be damaged", async () => {
    const inner = forge(await zipOf({ "a.md": "Ferns and moss." }), CHECKSUM, 3);
    expect(
      await load("a.zip", await zipOf({ "a.jsonl": lineOf("m"), "b.zip": inner })),
    ).toMatchObject({
      outcome: { message: expect.stringContaining("b.zip is not a whole zip archive") },
      stored: 0,
    });
  });

  it.each([
    ["is cut short", zstandardOf(lineOf("m")).subarray(0, 30), "unexpected EOF"],
    ["asks for a vast window", zstandardOf(lineOf("m"), { windowLog: 28 }), "Unpack it first"],
  ])("say what is wrong with a Zstandard file that %s", async (_, bytes, message) => {
    expect((await load("a.jsonl.zst", bytes)).outcome.message).toContain(message);
  });
});
