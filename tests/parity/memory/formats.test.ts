import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OWNER } from "@keelson/core-contracts";
import { tempFolder, zipOf } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openKeelson, textsOf } from "../support/keelson.ts";
import {
  CHATGPT,
  CLAUDE,
  CLAUDE_CODE,
  COPILOT,
  MEM0,
  MEMORY_SERVER,
  TELEGRAM,
} from "../support/samples.ts";

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

async function stored(keelson, project = "default") {
  const pages = await Promise.all(
    ["message", "memory"].map((kind) => keelson.list({ kind, project })),
  );
  return pages.flatMap(({ items }) => items.reverse());
}
const said = (items) =>
  items.map(({ role, speaker, text }) => [speaker ?? role, text].filter(Boolean).join(": "));

const TELEGRAM_CHAT = {
  name: "Garden",
  type: "private_group",
  id: 9,
  messages: [
    { type: "service", action: "create_group", text: "" },
    {
      text: [
        "See ",
        { type: "text_link", text: "the plan", href: "https://example.com/plan" },
        ".",
      ],
    },
    { from: null, from_id: "user8", text: "Buy my course." },
    { forwarded_from: null, text: "Frost tonight." },
  ].map((message, id) => ({
    ...{ id, type: "message", from: "Kit", from_id: "user7" },
    ...{ date: "2026-05-01T12:00:00", date_unixtime: `${1777629600 + id}`, ...message },
  })),
};

const FORMATS = [
  {
    name: "a ChatGPT export",
    text: JSON.stringify(CHATGPT),
    expected: ["user: Which tent is lightest?", "assistant: The blue one."],
    skipped: {
      "tool call, result or system text": 2,
      "on an abandoned branch": 1,
      "conversation marked do not remember": 1,
    },
  },
  {
    name: "a Claude export",
    text: JSON.stringify(CLAUDE),
    expected: ["user: Sum this up.", "plan.txt: Dig in May.", "assistant: Digging starts in May."],
    skipped: { "unreadable record": 1 },
  },
  {
    name: "a Claude Code transcript",
    text: `${lines(CLAUDE_CODE)}{"type":"assist`,
    expected: ["user: Fix the login test.", "assistant: It passes now."],
    skipped: { "tool call, result or system text": 4, "unreadable line": 1 },
  },
  {
    name: "a VS Code transcript",
    text: lines(COPILOT),
    expected: ["user: Rename it.", "assistant: Renamed."],
    skipped: {},
  },
  {
    name: "Telegram updates",
    text: JSON.stringify(TELEGRAM),
    options: { senders: ["11", "@Garden_News"] },
    expected: ["Kit: Buy seeds.", "Kit: Buy bulbs.", "Garden: Frost tonight."],
    skipped: { "sender not allowed": 2, "update that is not a message": 1 },
  },
  ...Object.entries({
    chat: TELEGRAM_CHAT,
    account: { about: "Your data.", chats: { list: [] }, left_chats: { list: [TELEGRAM_CHAT] } },
  }).map(([what, exported]) => ({
    name: `Telegram Desktop's export of one ${what}`,
    text: JSON.stringify(exported, null, 1),
    options: { senders: ["7"] },
    expected: [
      "Kit: See [the plan](https://example.com/plan).",
      "forwarded by Kit: Frost tonight.",
    ],
    skipped: { "sender not allowed": 1, "update that is not a message": 1 },
  })),
  {
    name: "the MCP memory server's file",
    text: lines(MEMORY_SERVER).trim(),
    expected: [
      "Kit (person): Speaks Welsh",
      "Kit (person): Keeps bees",
      "The Shop (place)",
      "Kit works at The Shop",
    ],
    skipped: {},
  },
  {
    name: "mem0's output",
    text: JSON.stringify(MEM0),
    expected: ["Likes aisle seats", "Is vegan"],
    skipped: { "graph relation": 1 },
  },
];

describe.each(engines)("other programs' files on $name", (engine) => {
  it.each(FORMATS)(
    "reads $name once, as external text that waits for nobody",
    async ({ text, options, expected, skipped }) => {
      const { keelson } = await openKeelson(engine);
      const request = { path: join(tempFolder({ data: text }), "data"), ...options };

      expect((await keelson.import(request)).skipped).toEqual(skipped);
      const before = await keelson.verify();
      expect((await keelson.import(request)).imported).toEqual({});
      expect(await keelson.verify()).toEqual(before);

      const items = await stored(keelson);
      expect(said(items)).toEqual(expected);
      expect(new Set(items.map(({ origin }) => origin))).toEqual(new Set(["external"]));
      expect((await keelson.review()).count).toBe(0);
    },
  );

  it("stops recalling a document whose file is gone, until it is back", async () => {
    const { keelson } = await openKeelson(engine);
    const path = tempFolder({ "a.md": "Ferns.", "b.md": "Moss." });
    await keelson.import({ path });
    rmSync(join(path, "a.md"));

    expect((await keelson.import({ path })).removed).toEqual({ documents: 1 });
    expect(await textsOf(keelson, "ferns moss")).toEqual(["Moss."]);
    writeFileSync(join(path, "a.md"), "Ferns.");
    await keelson.import({ path });
    expect(await textsOf(keelson, "ferns")).toEqual(["Ferns."]);
  });
});

describe("other programs' files", () => {
  async function imported(files, name = "", options = {}, config = {}) {
    const { keelson } = await openKeelson(sqlite, config);
    return {
      keelson,
      counts: await keelson.import({ path: join(tempFolder(files), name), ...options }),
    };
  }

  it.each(FORMATS)(
    "reads $name alike when it is saved with a BOM, CRLF and blank lines",
    async ({ text, options, expected }) => {
      const spread = text.includes("\n") ? text : JSON.stringify(JSON.parse(text), null, 2);
      const { keelson } = await imported(
        { "DATA.JSON": `\ufeff\r\n${spread.replaceAll("\n", "\r\n\r\n")}\r\n` },
        "DATA.JSON",
        options,
      );
      expect(said(await stored(keelson))).toEqual(expected);
    },
  );

  it("reads an export as the zip archive that it came in, and tells of its progress", async () => {
    const { keelson } = await openKeelson(sqlite);
    const zip = await zipOf({
      "conversations.json": JSON.stringify(CHATGPT),
      "user.json": '{"id":"u"}',
      "chat.html": "<p>",
    });
    const progress = [];
    const counts = await keelson.import(
      { path: join(tempFolder({ "Export.ZIP": zip }), "Export.ZIP") },
      { onProgress: ({ task, counts }) => progress.push(`${task} ${counts.messages}`) },
    );

    expect(counts).toMatchObject({
      imported: { messages: 2 },
      skipped: { "not a known format": 2 },
    });
    expect(progress).toEqual(["Reading 1", "Reading 2", "Storing 1", "Storing 2"]);
    expect((await stored(keelson))[0]).toMatchObject({
      title: "Camping",
      conversation: "c1",
      time: "2026-01-01T00:00:01.500Z",
    });
  });

  it("passes over a folder's other JSON, and takes Markdown that starts like JSON for Markdown", async () => {
    const { counts } = await imported({
      "tsconfig.json": "{ // no\n}",
      "list.json": "[1]",
      "a.md": "[{{title}}](x)",
      "b.md": "{% raw %}",
    });
    expect(counts).toMatchObject({
      imported: { documents: 2 },
      skipped: { "not a known format": 2 },
    });
  });

  it("names the last line of a live transcript, even if it ends in the middle of a character", async () => {
    const cut = Buffer.from(`${lines(COPILOT)}{"type":"user.message","data":"é`).subarray(0, -1);
    expect((await imported({ "s.jsonl": cut }, "s.jsonl")).counts).toMatchObject({
      imported: { messages: 2 },
      warnings: [expect.stringContaining("s.jsonl:5: this line is not whole")],
    });
  });

  it("refuses Telegram updates with no allow-list, and names the senders", async () => {
    await expect(imported({ "u.json": JSON.stringify(TELEGRAM) })).rejects.toThrow(
      /senders must say.*11 \(Kit\), 12/,
    );
  });

  it("files a Claude Code session under its own repository, unless that is excluded", async () => {
    const files = { "s.jsonl": CLAUDE_CODE };
    const workplace = (excluded) => ({
      workplaceOf: (folder) =>
        folder === "/code/shop" ? { project: "shop", excluded } : { excluded: false },
    });

    expect((await imported(files, "", {}, workplace(false))).counts.projects).toEqual(["shop"]);
    expect((await imported(files, "", { project: "p" }, workplace(true))).counts).toMatchObject({
      projects: [],
      skipped: { "in an excluded repository": 2 },
    });
  });

  it("keeps mem0's fields, and can keep its users apart", async () => {
    const files = { "m.json": JSON.stringify(MEM0) };
    const shared = (await imported(files)).keelson;
    expect((await shared.list({ metadata: { user_id: "u1" } })).items).toMatchObject([
      {
        time: "2026-01-01T08:00:00.000Z",
        metadata: { categories: "travel", trip: '{"to":"Oslo"}' },
      },
    ]);

    const { keelson } = await imported(files, "", { asEndUsers: true });
    expect(
      await textsOf(keelson.as({ ...OWNER, onBehalfOf: { endUser: "u2" } }), "seats vegan"),
    ).toEqual(["Is vegan"]);
  });

  it("replaces a memory that mem0 has updated, and does not bring that back once it is redacted", async () => {
    const { keelson } = await imported({ "m.json": '[{"id": "m", "memory": "Lives in Oslo"}]' });
    const path = tempFolder({ "m.json": '[{"id": "m", "memory": "Lives in Bergen"}]' });
    await keelson.import({ path });
    const { results } = await keelson.recall({ query: "lives" });
    expect(results).toMatchObject([{ text: "Lives in Bergen" }]);

    await keelson.redact({ ids: [results[0].id], reason: "Private.", confirm: true });
    expect((await keelson.import({ path })).skipped).toEqual({ "redacted earlier": 1 });
  });

  it("names a folder's document that it cannot read, and takes the rest", async () => {
    const { counts } = await imported({ "a.txt": Buffer.from("Café", "latin1"), "b.md": "Fine." });
    expect([counts.imported, Object.keys(counts.skipped)]).toEqual([
      { documents: 1 },
      [expect.stringContaining("a.txt is not UTF-8")],
    ]);
  });

  it("says how to restore a SQLite backup, and still loads an export of such a name", async () => {
    const [{ keelson }, empty] = [await openKeelson(sqlite), await openKeelson(sqlite)];
    const [database, exported] = ["a.db", "b.db"].map((name) => join(tempFolder(), name));
    await keelson.remember({ text: "Deploys are on Friday." });
    await keelson.backup({ path: database });
    await keelson.export({ path: exported });

    await expect(empty.keelson.import({ path: database })).rejects.toThrow(
      /a\.db is a database.*in the home folder as keelson\.db/,
    );
    await empty.keelson.import({ path: exported });
    expect((await empty.keelson.recall({ query: "deploys" })).results).toHaveLength(1);
  });

  it("does not bring back an imported memory that was since corrected, forgotten or redacted", async () => {
    const { keelson } = await openKeelson(sqlite);
    const path = tempFolder({ "memory.jsonl": MEMORY_SERVER });
    await keelson.import({ path });
    const [first, second, third] = await stored(keelson);
    await keelson.correct({ id: first.id, text: "Kit speaks Breton." });
    await keelson.manage({ action: "forget", ids: [second.id] });
    await keelson.redact({ ids: [third.id], reason: "Private.", confirm: true });

    expect(await keelson.import({ path })).toMatchObject({
      unchanged: { memories: 3 },
      skipped: { "redacted earlier": 1 },
    });
    expect(await textsOf(keelson, "Welsh bees place")).toEqual([]);
  });
});
