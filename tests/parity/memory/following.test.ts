import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FULL_GRANT } from "@keelson/core-contracts";
import { tempFolder } from "@keelson/test-support";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";
import { readTables, searchTables } from "../support/tables.ts";

const toText = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const aLine = (uuid, type, content, more = {}) => ({
  type,
  uuid,
  sessionId: "s",
  message: { content },
  ...more,
});
const says = (...ids) => ids.map((id) => aLine(id, "user", `Message ${id}.`));
const aCall = (id, name, input = {}) => ({ type: "tool_use", id, name, input });
const REFUSAL =
  "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nUse staging.";
const TEXTS = [
  "Hello, wörld 🦦.",
  "My code is <private>quokka4711, says Wombat, between hedges</private>.",
  "It is quokka4711.",
  "So quokka4711 and Wombat are between hedges.",
  "Check the nightly build again.",
];
const [text, callId] = [fc.constantFrom(...TEXTS), fc.constantFrom("a", "b", "c")];
const call = fc
  .tuple(callId, fc.constantFrom("Bash", "mcp__x", "CronCreate", "AskUserQuestion"))
  .map(([id, name]) => aCall(id, name, { prompt: TEXTS[4], questions: [{ question: "Which?" }] }));
const result = fc.record({
  type: fc.constant("tool_result"),
  tool_use_id: callId,
  content: fc.constantFrom(
    "Done.",
    REFUSAL,
    'User has answered your questions: "Which?"="The red one"',
  ),
  is_error: fc.boolean(),
});
const role = fc.constantFrom("user", "assistant");

const TRANSCRIPTS = {
  "Claude Code": fc
    .array(
      fc.oneof(
        { weight: 3, arbitrary: fc.tuple(role, text) },
        fc.tuple(fc.constant("assistant"), fc.array(call, { minLength: 1, maxLength: 3 })),
        fc.tuple(fc.constant("user"), fc.array(result, { minLength: 1, maxLength: 2 })),
        fc.constant(undefined),
      ),
      { minLength: 8, maxLength: 30 },
    )
    .map((all) =>
      all.map((one, n) => (one ? aLine(`u${n}`, ...one) : { type: "summary", leafUuid: "x" })),
    ),
  "VS Code": fc.array(fc.tuple(role, text), { minLength: 4, maxLength: 20 }).map((all) => [
    { type: "session.start", data: { sessionId: "s" } },
    ...all.map(([who, content], n) => ({
      type: `${who}.message`,
      id: `u${n}`,
      data: { content },
    })),
  ]),
};

async function openFollower(engine) {
  const { keelson } = await openKeelson(engine);
  const { journal, database } = keelson.stores;
  const path = join(tempFolder(), "s.jsonl");
  async function list(project = "default") {
    const { items } = await journal.query(database, FULL_GRANT, { project, limit: 1000 });
    return items
      .sort((a, b) => a.version - b.version)
      .map(({ type, origin, payload }) => ({ type, origin, ...payload }));
  }
  const follow = (project) => keelson.messagesFollow({ path, project });
  return {
    keelson,
    database,
    path,
    follow,
    list,
    listIds: async () => (await list()).map(({ ref }) => ref),
  };
}

it.each(Object.keys(TRANSCRIPTS))(
  "stores the same of %s's transcript in any pieces as of the whole",
  async (client) => {
    const { path, follow, list } = await openFollower(sqlite);
    const cuts = fc.array(fc.nat(), { minLength: 3, maxLength: 15 });
    let runs = 0;
    await fc.assert(
      fc.asyncProperty(TRANSCRIPTS[client], cuts, async (lines, places) => {
        const [bytes, pieces, whole] = [
          Buffer.from(toText(lines)),
          `pieces${++runs}`,
          `whole${runs}`,
        ];
        writeFileSync(path, "");
        let from = 0;
        for (const to of [
          ...places.map((at) => at % bytes.length).sort((a, b) => a - b),
          bytes.length,
        ]) {
          appendFileSync(path, bytes.subarray(from, to));
          from = to;
          expect((await follow(pieces)).warnings).toBeUndefined();
        }
        await follow(whole);

        expect(await list(pieces)).toEqual(await list(whole));
      }),
    );
  },
  120_000,
);

it("keeps its place in a very long transcript when a hook is stopped", async () => {
  const { keelson, path, follow, listIds } = await openFollower(sqlite);
  const output = [{ type: "tool_result", tool_use_id: "t", content: "x".repeat(9_000_000) }];
  writeFileSync(
    path,
    toText([
      ...says("a"),
      ...["r1", "r2", "r3"].map((id) => aLine(id, "user", output)),
      ...says("b"),
    ]),
  );
  const stop = new AbortController();
  const onProgress = ({ counts }) => counts.messages === 2 && stop.abort();
  await expect(
    keelson.messagesFollow({ path }, { signal: stop.signal, onProgress }),
  ).rejects.toThrow();

  expect(await follow()).toEqual({
    imported: { messages: 1 },
    unchanged: {},
    removed: {},
    skipped: {},
    projects: ["default"],
  });
  expect(await listIds()).toEqual(["a", "b"]);
});

describe.each(engines)("following a transcript on $name", (engine) => {
  it("reads only the new lines, and keeps none of the private words that it needs for them", async () => {
    const { database, path, follow, list } = await openFollower(engine);
    const work = Array.from({ length: 50 }, (_, n) => [
      aLine(`c${n}`, "assistant", [aCall(`t${n}`, "Read")]),
      aLine(`r${n}`, "user", [{ type: "tool_result", tool_use_id: `t${n}`, content: "Text." }]),
    ]);
    writeFileSync(path, toText([aLine("p", "user", TEXTS[1]), ...work.flat()]));
    await follow();
    appendFileSync(path, toText([aLine("reply", "assistant", "I see quokka4711.")]));

    expect(await follow()).toEqual({
      imported: { messages: 1 },
      unchanged: {},
      removed: {},
      skipped: {},
      projects: ["default"],
    });
    expect((await list()).at(-1).text).toBe("I see [private].");
    const tables = await readTables(database);
    expect(searchTables(tables, "quokka")).toEqual([]);
    expect(JSON.parse(tables.transcript_cursors[0].position).kept).toHaveLength(1);
  });

  it.each([
    ["cut short", says("a", "x"), "abcx"],
    ["rewritten to the same length", says("x", "y", "z"), "abcxyz"],
    ["compacted and then grown", says("c", "x", "y", "z"), "abcxyz"],
    ["changed in the middle", [...says("a"), ...says("xx"), ...says("c", "d")], "abcxxd"],
  ])("misses nothing in a file that was %s", async (_, lines, expected) => {
    const { path, follow, listIds } = await openFollower(engine);
    writeFileSync(path, toText(says("a", "b", "c")));
    await follow();
    writeFileSync(path, toText(lines));
    await follow();

    expect((await listIds()).join("")).toBe(expected);
  });

  it("reads a file that has replaced the transcript, and a fork, from their start", async () => {
    const { keelson, path, follow, listIds } = await openFollower(engine);
    writeFileSync(path, toText(says("a", "b", "c")));
    await follow();
    writeFileSync(`${path}.new`, toText(says("a", "x", "c", "d")));
    renameSync(`${path}.new`, path);
    await follow();
    const fork = join(tempFolder({ "fork.jsonl": says("a", "f") }), "fork.jsonl");

    expect(await keelson.messagesFollow({ path: fork })).toMatchObject({
      imported: { messages: 1 },
      unchanged: { messages: 1 },
    });
    expect((await listIds()).join("")).toBe("abcxdf");
  });

  it("stores each message once and in order when hooks run at the same time", async () => {
    const { path, follow, listIds } = await openFollower(engine);
    const ids = Array.from({ length: 300 }, (_, n) => `m${n}`);
    for (const some of [ids.slice(0, 200), ids.slice(200)]) {
      appendFileSync(path, toText(says(...some)));
      const counts = await Promise.all([follow(), follow(), follow()]);
      expect(counts.reduce((sum, { imported }) => sum + (imported.messages ?? 0), 0)).toBe(
        some.length,
      );
    }
    expect(await listIds()).toEqual(ids);
  });

  it("names a broken line by its number in the file, once", async () => {
    const { path, follow } = await openFollower(engine);
    writeFileSync(path, toText(says("a", "b")));
    await follow();
    appendFileSync(path, `{"type":\n${toText(says("c"))}`);

    expect((await follow()).warnings).toEqual([expect.stringContaining("s.jsonl:3: ")]);
    expect((await follow()).warnings).toBeUndefined();
  });
});
