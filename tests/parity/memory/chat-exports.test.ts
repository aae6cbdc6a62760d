import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openKeelson, redact, textsOf } from "../support/keelson.ts";

const ROOT = "00000000-0000-4000-8000-000000000000";
const say = (n, parent, sender, text, ...blocks) => ({
  uuid: `m${n}`,
  parent_message_uuid: typeof parent === "number" ? `m${parent}` : parent,
  sender,
  text,
  created_at: `2026-01-01T10:0${n}:00Z`,
  content: [{ type: "text", text }, ...blocks],
});
const use = (name, input) => ({ type: "tool_use", name, input });
const claudeChat = (chat_messages, more) => [{ uuid: "c", name: "Chat", chat_messages, ...more }];

/** A ChatGPT conversation in which the assistant says each of these in turn. */
const chatGptChat = (...messages) => [
  {
    id: "c",
    current_node: `n${messages.length - 1}`,
    mapping: Object.fromEntries(
      messages.map(([text, recipient], at) => {
        const content = { content_type: "text", parts: [text] };
        const message = { author: { role: "assistant" }, create_time: at + 1, recipient, content };
        return [`n${at}`, { parent: `n${at - 1}`, message }];
      }),
    ),
  },
];

async function open(engine = sqlite) {
  const { keelson } = await openKeelson(engine);
  const load = (files) => {
    const texts = Object.entries(files).map(([name, value]) => [name, JSON.stringify(value)]);
    return keelson.import({ path: tempFolder(Object.fromEntries(texts)) });
  };
  const listTexts = async () =>
    (await keelson.list({ kind: "message" })).items.map(({ text }) => text).sort();
  return { keelson, load, listTexts };
}

async function read(chats) {
  const { load, listTexts } = await open();
  return { ...(await load({ "conversations.json": chats })), texts: await listTexts() };
}

describe("a ChatGPT export", () => {
  it("keeps the names and links inside markers, and drops citations and widgets", async () => {
    const marked = {
      'In <entity|["city","Porto",0]>.': "In Porto.",
      'By <entity|["people","Ann "Red" Lee","a singer"]>.': 'By Ann "Red" Lee.',
      "From <entity|Dune>.": "From Dune.",
      'Buy <product_entity|["turn0product1","Trail 2"]>.': "Buy Trail 2.",
      '<products|{"selections":[["turn0product1","Kettle"],["turn0product2","Mug"]]}>':
        "Kettle, Mug",
      "See <url|the guide|https://guide.example/>.": "See [the guide](https://guide.example/).",
      "Watch <video|Tying knots|turn0youtube3>.": "Watch Tying knots.",
      "True. <cite|turn0search1|turn0news2> <filecite|turn0file0|L1-L4>": "True.",
      'Look.<image_group|{"query":["tents"]}><i|turn0image0>': "Look.",
      "\ue203Quoted.\ue204": "Quoted.",
    };
    const marks = { "<": "\ue200", ">": "\ue201", "|": "\ue202" };
    const messages = Object.keys(marked).map((text) => [text.replace(/[<>|]/g, (c) => marks[c])]);

    expect((await read(chatGptChat(...messages))).texts).toEqual(Object.values(marked).sort());
  });

  it("keeps a canvas as it was left", async () => {
    const update = (pattern, replacement) => [
      JSON.stringify({ updates: [{ pattern, replacement }] }),
      "canmore.update_textdoc",
    ];
    const { texts, skipped } = await read(
      chatGptChat(
        ['{"name":"Letter","content":"Draft."}', "canmore.create_textdoc"],
        update(".*", "Rent is 900."),
        update("is (\\d+)", "is $\\1 a month"),
        update("(", "x"),
      ),
    );
    expect(texts).toEqual(["Rent is $900 a month."]);
    expect(skipped).toEqual({ "artifact edit that does not fit": 1 });
  });

  it("keeps the names in a canvas, without their markers", async () => {
    const content =
      'See \ue200entity\ue202["city","Bodø"]\ue201.\ue200cite\ue202turn0search1\ue201';
    const created = [JSON.stringify({ content }), "canmore.create_textdoc"];
    expect((await read(chatGptChat(created))).texts).toEqual(["See Bodø."]);
  });
});

describe("a Claude export", () => {
  const forked = [
    say(1, ROOT, "human", "A"),
    say(2, 1, "assistant", "B"),
    say(3, 2, "human", "C"),
    say(4, 3, "assistant", "D"),
    say(5, 2, "human", "E"),
    say(6, 5, "assistant", "F"),
  ];
  const withParent = (parent) => forked.map((one) => ({ ...one, parent_message_uuid: parent }));

  it.each([
    ["the newest branch", claudeChat(forked), "ABEF"],
    ["the newest branch of a shuffled list", claudeChat(forked.toReversed()), "ABEF"],
    ["the branch that it names", claudeChat(forked, { current_leaf_message_uuid: "m4" }), "ABCD"],
    ["an edited first prompt", claudeChat([...forked, say(7, ROOT, "human", "G")]), "G"],
    ["everything, if it names no parents", claudeChat(withParent(undefined)), "ABCDEF"],
    ["everything, if every parent is the root", claudeChat(withParent(ROOT)), "ABCDEF"],
    ["what comes before a missing message", claudeChat(forked.toSpliced(1, 1)), "AEF"],
    [
      "what comes before an unreadable one",
      claudeChat(forked.with(4, { ...forked[4], sender: 1 })),
      "ABF",
    ],
  ])("keeps %s", async (_, chats, expected) => {
    expect((await read(chats)).texts.join("")).toBe(expected);
  });

  const create = use("artifacts", { id: "p", title: "Plan", content: "Rent a stall." });
  const edit = (new_str) => use("artifacts", { id: "p", old_str: "a stall", new_str });
  const plain = [say(1, ROOT, "human", "Plan it."), say(2, 1, "assistant", "Here.")];
  const written = [plain[0], say(2, 1, "assistant", "Here.", create)];

  it("keeps artifacts and files as the final branch left them", async () => {
    const file = use("create_file", { path: "/out/a.md", file_text: "Open at 8." });
    const change = use("str_replace", { path: "/out/a.md", old_str: "8", new_str: "9" });
    const { texts, skipped } = await read(
      claudeChat([
        ...written,
        say(3, 2, "assistant", "Old.", edit("a hall")),
        say(4, 2, "assistant", "New.", edit("a $& van"), file, change, use("web_search", {})),
      ]),
    );
    expect(texts).toEqual(["Here.", "New.", "Open at 9.", "Plan it.", "Rent a $& van."]);
    expect(skipped).toEqual({ "on an abandoned branch": 1, "tool call, result or system text": 1 });
  });

  describe.each(engines)("on $name", (engine) => {
    it("adds only the artifacts to messages that are stored already", async () => {
      const { load } = await open(engine);
      await load({ "c.json": claudeChat(plain) });

      expect(await load({ "c.json": claudeChat(written) })).toMatchObject({
        imported: { messages: 1 },
        unchanged: { messages: 2 },
      });
      expect((await load({ "c.json": claudeChat(written) })).imported).toEqual({});
    });

    it("adds no artifact to a conversation that was erased", async () => {
      const { keelson, load, listTexts } = await open(engine);
      await load({ "c.json": claudeChat(plain) });
      await redact(keelson, { conversation: "c" });

      await load({ "c.json": claudeChat(written) });
      expect(await listTexts()).toEqual([]);
    });

    it("reads projects and memories as documents, which a later export replaces", async () => {
      const { keelson, load } = await open(engine);
      const docs = [{ uuid: "d", filename: "soil.md", content: "The soil is clay." }];
      const filesFor = (town) => ({
        "projects.json": [
          { uuid: "s", is_starter_project: true, prompt_template: "", docs },
          { uuid: "p", name: "Garden", description: "", prompt_template: "Use metres.", docs },
        ],
        "memories.json": [{ conversations_memory: `Lives in ${town}.`, project_memories: {} }],
      });

      expect((await load(filesFor("Oslo"))).imported).toEqual({ documents: 3 });
      expect((await load(filesFor("Bergen"))).imported).toEqual({ documents: 1 });
      expect((await textsOf(keelson, "lives soil metres")).sort()).toEqual([
        "Lives in Bergen.",
        "The soil is clay.",
        "Use metres.",
      ]);
    });
  });

  it("says where a record cannot be read", async () => {
    const { warnings } = await read([...claudeChat([...plain, {}]), { chat_messages: 1 }]);
    expect(warnings).toEqual([
      expect.stringContaining("conversations.json:1 (item 1): message 3 cannot be read"),
      expect.stringContaining("conversations.json:1 (item 2): this conversation cannot be read"),
    ]);
  });
});

describe("mem0's pages", () => {
  const pageOf = (ids, fields) => ({
    ...fields,
    results: ids.map((id) => ({ id, memory: `Has locker ${id}.` })),
  });
  const first = pageOf([1, 2], { count: 3, next: "?page=2", previous: null });
  const second = pageOf([3], { count: 3, next: null, previous: "?page=1" });

  it.each([
    ["the first page", { "1.json": first }, "hold 2 of 3 memories"],
    ["the last page", { "2.json": second }, "hold 1 of 3 memories"],
    ["one page twice", { "1.json": [first, first] }, "hold 2 of 3 memories"],
    ["a page with no count", { "1.json": pageOf([1], { next: "?page=2" }) }, "one page of several"],
    ["as many as the default limit", { "1.json": pageOf([...Array(20).keys()]) }, "stops at 20"],
    [
      "a bare list of as many",
      { "1.json": pageOf([...Array(100).keys()]).results },
      "stops at 100",
    ],
  ])("says that %s may not be everything", async (_, files, warning) => {
    expect((await (await open()).load(files)).warnings).toEqual([expect.stringContaining(warning)]);
  });

  it("says nothing when every page is given", async () => {
    const counts = await (await open()).load({ "1.json": first, "2.json": second });
    expect([counts.imported, counts.warnings]).toEqual([{ memories: 3 }, undefined]);
  });
});
