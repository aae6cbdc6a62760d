import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "@keelson/core-contracts";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { redact, textsOf } from "../support/keelson.ts";
import { listHeld, openLaptops, say } from "../support/laptops.ts";
import { readTables, searchTables } from "../support/tables.ts";

const SECRET = "The spare key is under the quokka statue by the second green door.";

const findSecret = async (keelson) =>
  searchTables(await readTables(keelson.stores.database), "quokka");

describe.each(engines)("an erasure, with the first laptop on $name", (engine) => {
  it.each([
    ["id", ({ id }) => ({ ids: [id] })],
    ["text", () => ({ text: "quokka", project: "home" })],
    ["conversation", () => ({ conversation: "c1", project: "home" })],
    ["project", () => ({ project: "home" })],
  ])(
    "by %s leaves the folder and every laptop, and no stale copy brings it back",
    async (_, choose) => {
      const { laptops, sync, folder, readFolder } = await openLaptops(engine, [{}, {}, {}]);
      const [a, b, c] = laptops;
      const home = { project: "home", conversation: "c1" };
      await say(b, "c1", [SECRET], { project: "home" });
      const stored = await b.remember({ text: SECRET, ...home });
      await b.correct({ id: stored.id, action: "edit", rationale: "Kit loses keys." });
      await b.capture({ text: `Notes. ${SECRET}`, ...home });
      await a.remember({ text: "Bins go out on Monday." });
      await sync(a, b, a);
      const stale = tempFolder();
      cpSync(folder, stale, { recursive: true });

      expect((await redact(a, choose(stored))).note).toContain("keelson sync");
      const [{ removed }] = await sync(a);
      expect(removed).toHaveLength(1);
      expect(readFolder()).not.toMatch(/quokka/i);
      expect(readFolder()).not.toContain(sha256(SECRET).slice(0, 16));

      for (const one of [b, c, a]) {
        cpSync(stale, folder, { recursive: true, force: false });
        await sync(one);
        expect(await findSecret(one)).toEqual([]);
        expect(readFolder()).not.toMatch(/quokka/i);
        expect((await one.verify()).ok).toBe(true);
      }
      // Both laptops' files are put back as they were.
      cpSync(stale, folder, { recursive: true });
      await sync(a, b, c);
      expect(readFolder()).not.toMatch(/quokka/i);
      for (const one of laptops) {
        expect(await findSecret(one)).toEqual([]);
        expect(await listHeld(one, home)).toEqual(await listHeld(a, home));
        expect(await textsOf(one, "bins")).toEqual(["Bins go out on Monday."]);
      }
    },
  );

  it.each([
    ["id", ({ id }) => ({ ids: [id] })],
    ["text", () => ({ text: "quokka" })],
  ])("by %s reaches the copies and the changes that the eraser had not seen", async (_, choose) => {
    const { laptops, sync, readFolder } = await openLaptops(engine);
    const [a, b] = laptops;
    const stored = await a.remember({ text: SECRET });
    await sync();
    await b.correct({ id: stored.id, action: "edit", rationale: "Kit loses keys." });
    await say(b, "c2", ["Where is the key?", `You told me: ${SECRET}`]);
    await sync(b);
    await b.capture({ text: `For the cleaner. ${SECRET}` });

    await redact(a, choose(stored));
    await sync(a);
    expect(await findSecret(a)).toEqual([]);
    expect(readFolder()).not.toMatch(/quokka/i);
    await sync(b, a);
    for (const one of laptops) expect(await findSecret(one)).toEqual([]);
    expect(await listHeld(a)).toEqual(await listHeld(b));
    expect(await textsOf(a, "cleaner")).toHaveLength(1);
  });

  it("by text says to repeat it, which reaches words that stood in nothing that both had", async () => {
    const { laptops, sync, readFolder } = await openLaptops(engine);
    const [a, b] = laptops;
    await sync();
    await a.capture({ text: "The quokka owes us money." });
    await b.capture({ text: "Write to the quokka." });
    expect((await redact(a, { text: "quokka" })).note).toContain("repeat this redaction");
    await sync();
    await redact(a, { text: "quokka" });
    await sync();
    for (const one of laptops) expect(await findSecret(one)).toEqual([]);
    expect(readFolder()).not.toMatch(/quokka/i);
  });

  it("reaches a wording that was corrected before it was erased", async () => {
    const { laptops, sync, readFolder } = await openLaptops(engine);
    const [a, b] = laptops;
    const { id } = await a.remember({ text: SECRET });
    await sync();
    await a.correct({ id, text: "The spare key is with Kit." });
    await redact(a, { text: "quokka" });
    await b.correct({ id, action: "edit", people: ["Kit"] });
    await sync();
    expect(readFolder()).not.toMatch(/quokka/i);
    for (const one of laptops) {
      expect(await findSecret(one)).toEqual([]);
      expect(await textsOf(one, "spare key")).toEqual(["The spare key is with Kit."]);
    }
  });

  it("takes the rest of a conversation, and spares short phrases, new words and customers", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    await say(b, "c1", [SECRET, "That sounds good to me."]);
    await say(b, "c2", ["Shall we have lunch?", "That sounds good to me."]);
    await sync(b, a);
    await say(b, "c1", ["And the quokka is grey."]);
    await b.remember({ text: "I take size M.", conversation: "c1", endUser: "kit" });
    await redact(a, { conversation: "c1" });
    await sync();
    for (const one of laptops)
      expect(await listHeld(one)).toEqual([
        "agent: That sounds good to me.",
        "user: Shall we have lunch?",
      ]);
    expect(await textsOf(b, "size", { endUser: "kit" })).toEqual(["I take size M."]);

    const { id } = await a.remember({ text: SECRET });
    await sync();
    await redact(a, { ids: [id] });
    await a.remember({ text: SECRET });
    await sync();
    for (const one of laptops) expect(await textsOf(one, "quokka")).toEqual([SECRET]);
  });

  it("of a memory that another laptop has masked spares what only shares the words that were left", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    const { id } = await a.remember({ text: "The alarm code is 471123." });
    await a.capture({ text: "The alarm code is changed each May." });
    await sync();
    await redact(b, { text: "471123" });
    await redact(a, { ids: [id] });
    await sync();
    for (const one of laptops)
      expect(await listHeld(one)).toEqual(["user: The alarm code is changed each May."]);
  });

  it("removes conflicted and half-written copies that have the text", async () => {
    const { laptops, sync, listFiles, readFolder, folder } = await openLaptops(engine, [{}]);
    const { id } = await laptops[0].remember({ text: SECRET });
    await sync(...laptops);
    const whole = readFileSync(listFiles()[0], "utf8");
    writeFileSync(join(folder, "a (conflicted copy).jsonl"), whole);
    writeFileSync(join(folder, "b.jsonl.1.tmp"), whole.slice(0, -20));
    writeFileSync(join(folder, "c.jsonl"), whole.slice(0, whole.indexOf("statue")));
    await redact(laptops[0], { ids: [id] });
    await sync(...laptops);
    expect(readFolder()).not.toMatch(/quokka/i);
  });

  it.each([0, 1])("by text on laptop %i reaches a memory that has become secret", async (at) => {
    const { laptops, sync, readFolder } = await openLaptops(engine);
    const [eraser, other] = [laptops[at], laptops[1 - at]];
    const { id } = await laptops[0].remember({ text: SECRET });
    await sync();
    await laptops[0].correct({ id, action: "edit", sensitivity: "secret" });
    await sync();
    await redact(eraser, { text: "quokka" });
    await sync(eraser, other, eraser);
    expect(readFolder()).not.toMatch(/quokka|statue/i);
    for (const one of laptops) {
      expect(await findSecret(one)).toEqual([]);
      expect((await one.read({ id })).items).toMatchObject([
        { text: SECRET.replace("quokka", "██████"), sensitivity: "secret" },
      ]);
    }
    for (const report of await sync())
      expect(report).toMatchObject({ isWritten: false, received: { erasures: 0 } });
  });

  it("by text spares other words in the same place of a secret's older wording", async () => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    const { id } = await a.remember({ text: "The spare key is with Kit." });
    await sync();
    await a.correct({ id, action: "edit", sensitivity: "secret" });
    await a.correct({ id, action: "edit", text: "The quokka has it for now." });
    await sync();
    await redact(a, { text: "quokka" });
    await sync();
    expect((await b.read({ id })).items).toMatchObject([{ text: "The spare key is with Kit." }]);
  });

  it("is like making a memory secret, which the other laptop then keeps to itself", async () => {
    const { laptops, sync, readFolder } = await openLaptops(engine);
    const [a, b] = laptops;
    const { id } = await a.remember({ text: SECRET });
    await sync();
    await a.correct({ id, action: "edit", sensitivity: "secret" });
    await sync(a);
    expect(readFolder()).not.toMatch(/quokka/i);
    await sync(b, a);
    expect(readFolder()).not.toMatch(/quokka/i);
    expect((await b.read({ id })).items).toMatchObject([{ text: SECRET, sensitivity: "secret" }]);
    await redact(a, { ids: [id] });
    await sync();
    expect(await findSecret(b)).toEqual([]);
  });
});
