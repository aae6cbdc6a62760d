import { join } from "node:path";
import { openPostgres, openSqlite } from "@keelson/database";
import { hasServer, newServerSchema, tempFolder } from "@keelson/test-support";
import { describe, expect, it, onTestFinished } from "vitest";
import { openMemory } from "./open-memory.js";

const engines = [
  { name: "sqlite", open: () => openSqlite(join(tempFolder(), "test.db")) },
  ...(hasServer
    ? [{ name: "postgres", open: async () => openPostgres(await newServerSchema()) }]
    : []),
];

async function openEmpty(engine) {
  const database = await engine.open();
  onTestFinished(() => database.close());
  return openMemory(database);
}

const textsIn = (items) => items.map(({ text }) => text).sort();
const [ONE, OTHER] = [{ endUser: "u1" }, { endUser: "u2" }];

describe.each(engines)("embedded memory on $name", (engine) => {
  it("keeps a model's long reply whole, and nothing of a call with one past the limit", async () => {
    const memory = await openEmpty(engine);
    const content = `${"The seats are blue. ".repeat(4999)}Row nine has a crib.`;
    const said = (...texts) => texts.map((text) => ({ role: "assistant", content: text }));

    await expect(memory.add(said("Hello there.", `${content}!`))).rejects.toThrow("100,000");
    expect((await memory.list()).items).toEqual([]);

    const [{ id }] = await memory.add(said(content));
    expect((await memory.get(id)).text).toBe(content);
    expect(await memory.search("crib")).toMatchObject([{ id }]);
  });

  it("adds messages, then searches, lists, updates and deletes them by end user and metadata", async () => {
    const memory = await openEmpty(engine);
    const [asked, answered] = await memory.add(
      [
        { role: "system", content: "You book seats." },
        { role: "user", content: [{ type: "text", text: "I want an aisle seat." }] },
        { role: "assistant", content: "An aisle seat it is.", tool_calls: [] },
      ],
      { ...ONE, metadata: { trip: 7 } },
    );
    await memory.add("Seat 1A is cold.", { ...ONE, metadata: { trip: 8 } });
    await memory.add("Seats cost extra.");

    expect([asked.origin, answered.origin]).toEqual(["user", "agent"]);
    expect(await memory.search("seat", ONE)).toHaveLength(4);
    expect(textsIn(await memory.search("seat", { ...ONE, metadata: { trip: 8 } }))).toEqual([
      "Seat 1A is cold.",
    ]);
    expect(await memory.update(asked.id, "I want a window seat.", ONE)).toMatchObject({
      id: asked.id,
      metadata: { trip: 7 },
    });
    await memory.delete(answered.id, ONE);

    const first = await memory.list({ ...ONE, limit: 1 });
    const rest = await memory.list({ ...ONE, cursor: first.cursor });
    expect(textsIn([...first.items, ...rest.items])).toEqual([
      "I want a window seat.",
      "Seat 1A is cold.",
    ]);
    expect(await memory.deleteAll(ONE)).toBe(2);
    expect(textsIn(await memory.search("seat", ONE))).toEqual(["Seats cost extra."]);
  });

  it("keeps one end user from another's memories, and from changing shared ones", async () => {
    const memory = await openEmpty(engine);
    const [{ id }] = await memory.add("My code is 4711.", ONE);
    const [shared] = await memory.add("Codes have four digits.");

    expect(textsIn(await memory.search("code", OTHER))).toEqual([shared.text]);
    expect((await memory.list(OTHER)).items).toEqual([]);
    for (const attempt of [
      () => memory.get(id, OTHER),
      () => memory.update(id, "x", OTHER),
      () => memory.delete(id, OTHER),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ code: "record_not_found" });
    }
    await expect(memory.delete(shared.id, OTHER)).rejects.toMatchObject({ code: "scope_denied" });
    for (const slip of [{ endUser: undefined }, { userId: "u2" }]) {
      await expect(memory.delete(id, slip)).rejects.toMatchObject({ code: "invalid_input" });
    }
    await expect(memory.deleteAll({})).rejects.toMatchObject({ code: "invalid_input" });
  });
});
