import { OWNER } from "@keelson/core-contracts";
import { openMemory } from "@keelson/memory";
import { describe, expect, it, onTestFinished } from "vitest";
import { engines } from "../support/engines.ts";
import { aMessage, clockAt } from "../support/keelson.ts";
import { openHousehold } from "../support/people.ts";
import { fileOf } from "../support/recordings.ts";

async function open(engine, config) {
  const clock = clockAt("2026-05-20T00:00:00Z");
  const opened = await openHousehold(engine, { now: clock.now, ...config });
  const { keelson } = opened;
  let count = 0;
  async function say(content, { as = keelson, conversation = `c${++count}`, ...fields } = {}) {
    await as.messagesAdd({ conversation, messages: [{ role: "user", content, ...fields }] });
    return (await keelson.learn()).written;
  }
  const speaking = (origin, fields) =>
    keelson.as({
      ...OWNER,
      kind: "service",
      entityId: "app",
      speaksAs: { user: origin, system: origin },
      ...fields,
    });
  const holding = async (as = keelson) =>
    (await as.list({ kind: "memory", status: "active" })).items
      .filter(({ type }) => type !== "episode")
      .map(({ text }) => text)
      .sort();
  const rules = async () =>
    /Standing rules:.*?\n(?=\n|<)/s.exec((await keelson.resume()).text)?.[0] ?? "";
  return { ...opened, clock, say, speaking, holding, rules };
}

describe.each(engines)("a later statement on $name", (engine) => {
  it("replaces the earlier one with no review, says so, and can be undone", async () => {
    const { keelson, holding } = await open(engine);
    const old = await keelson.remember({ text: "Always use pnpm.", rationale: "It is strict." });
    const receipt = await keelson.remember({ text: "We moved to bun." });
    expect(receipt).toEqual({ id: receipt.id, outcome: "committed", replaced: [old.id] });
    expect(await holding()).toEqual(["We moved to bun."]);
    expect((await keelson.resume()).text).not.toContain("strict");

    await keelson.manage({ action: "undo", ids: [receipt.id] });
    expect(await holding()).toEqual(["Always use pnpm."]);
  });

  it("makes a value current again when it comes back", async () => {
    const { keelson, say, speaking, holding } = await open(engine);
    const as = speaking("agent", { onBehalfOf: { endUser: "ana" } });
    for (const size of ["M", "L", "M"]) await say(`My size is ${size}.`, { as });
    expect(await holding(as)).toEqual(["My size is M."]);
    const { results } = await as.recall({ query: "my size" });
    expect(results.filter(({ text, outdated }) => text.includes("L") && !outdated)).toEqual([]);
    expect(results[0]).toMatchObject({ text: "My size is M." });
    expect(results[0].outdated).toBeUndefined();
    expect((await keelson.review()).items).toEqual([]);
  });

  it("takes a size back when the customer only says so in passing", async () => {
    const { say, speaking, holding } = await open(engine);
    const as = speaking("user", { onBehalfOf: { endUser: "ana" } });
    for (const said of ["My size is M.", "I'm size L now.", "Back to M, the L was too big."])
      await say(said, { as });
    expect(await holding(as)).toEqual(["My size is M."]);
  });

  it("goes by when things were said, whichever is stored first", async () => {
    const { keelson, say, holding } = await open(engine);
    const [berlin] = await say("I moved to Berlin.", { time: "2026-05-10T00:00:00Z" });
    const [paris] = await say("I live in Paris.", { time: "2026-05-01T00:00:00Z" });
    expect(paris.replacedBy).toBe(berlin.id);
    await say("Forget the rule about e2e tests.", { time: "2026-05-10T00:00:00Z" });
    await say("Never run the e2e tests.", { time: "2026-05-01T00:00:00Z" });
    expect(await holding()).toEqual(["I moved to Berlin."]);

    await keelson.manage({ action: "undo", ids: [paris.id] });
    expect(await holding()).toEqual(["I live in Paris.", "I moved to Berlin."]);
  });

  it("retires nothing of a person's for an agent, an outsider, a colleague or another customer", async () => {
    const { keelson, keyed, say, speaking, add, holding } = await open(engine);
    const [ana, ben] = ["ana", "ben"].map((endUser) =>
      speaking("agent", { onBehalfOf: { endUser } }),
    );
    const { id } = await keelson.remember({ text: "Always use pnpm." });
    await say("I live in Paris.", { as: ana });

    const others = [await keyed({ profile: "agent" }), speaking("external"), await add("Cy"), ben];
    for (const as of others) {
      await say("We moved to bun. I moved to Berlin.", { as });
      await as.remember({ text: "Always use yarn." });
    }
    await ana.remember({ text: "The user moved to Rome." });
    await keelson.import({
      path: fileOf([aMessage("m", "We moved to npm.", { time: "2026-05-21T00:00:00Z" })]),
    });
    await keelson.learn();
    expect((await keelson.explain({ id })).item.status).toBe("active");
    expect(await holding(ana)).toContain("I live in Paris.");
  });

  it("tells apart the people who speak through one key", async () => {
    const { say, speaking, holding } = await open(engine);
    await say("I live in Paris.", { name: "Ana" });
    await say("I live in Rome.", { name: "Ben" });
    await say("I moved to Oslo.", { name: "Ben" });
    await say("My size is M.", { as: speaking("user") });
    await say("My size is L.", { as: speaking("user") });
    expect(await holding()).toEqual(
      expect.arrayContaining(["I live in Paris.", "I moved to Oslo.", "My size is M."]),
    );
    expect(await holding()).not.toContain("I live in Rome.");
  });

  it("replaces what the person's own agent noted", async () => {
    const { keelson, say, holding } = await open(engine);
    await keelson.remember({ text: "The project uses Jest for tests.", origin: "agent" });
    await say("btw we switched to vitest");
    expect(await holding()).toEqual(["We switched to vitest"]);
  });

  it("flags a memory that also says something else, and keeps it", async () => {
    const { keelson, holding } = await open(engine);
    const old = await keelson.remember({ text: "I live in Paris and work at Acme." });
    const { id, conflicts } = await keelson.remember({ text: "I moved to Berlin." });
    expect([conflicts, (await holding()).length]).toEqual([[old.id], 2]);
    expect((await keelson.explain({ id })).item.conflicts).toMatchObject([{ id: old.id }]);
  });

  it("understands a correction that leaves out its subject", async () => {
    const { say, holding } = await open(engine);
    await say("Hi! My name is Ana Silva and I live in Paris. My size is M.");
    await say("actually it's L now");
    await say("Remember that the staging port is 8443.", { conversation: "ports" });
    await say("Sorry, I meant 9443.", { conversation: "ports" });
    await say("Look at the retries.", { conversation: "ports" });
    await say("Actually make it 5.", { conversation: "ports" });
    await say("Never amend commits.", { conversation: "git" });
    await say("Actually, forget that rule.", { conversation: "git" });
    expect(await holding()).toEqual([
      "I live in Paris.",
      "My name is Ana Silva",
      "My size is L.",
      "The staging port is 9443.",
    ]);
  });

  it("holds in embedded memory, for texts and for messages", async () => {
    const memory = await openMemory(await engine.open());
    onTestFinished(() => memory.close());
    const ana = { endUser: "ana" };
    const say = (content) => memory.add([{ role: "user", content }], ana);
    const facts = async () =>
      (await memory.list(ana)).items
        .filter(({ role }) => !role)
        .map(({ text }) => text)
        .sort();
    await memory.add("I live in Lyon.", ana);
    const [paris] = await memory.add("I live in Paris.", ana);
    expect(paris.replaces).toMatchObject([{ text: "I live in Lyon." }]);
    await memory.add("I live in Rome.", { endUser: "ben" });
    const [moved] = await say("Hello! I moved to Berlin.");
    for (const size of ["M", "L", "M"]) await say(`My size is ${size}.`);
    expect(await facts()).toEqual(["I moved to Berlin.", "My size is M."]);
    expect(
      (await memory.search("size", ana)).map(({ text, outdated }) => [text, Boolean(outdated)]),
    ).toEqual([
      ["My size is M.", false],
      ["My size is L.", true],
    ]);

    await memory.update(moved.id, "I moved to Bonn.", ana);
    expect(await facts()).toEqual(["I moved to Bonn.", "My size is M."]);
    await memory.delete(moved.id, ana);
    expect(await facts()).toEqual(["My size is M."]);
    expect((await memory.list({ endUser: "ben" })).items).toHaveLength(1);
  });

  it("is not undone by a history that a program sends again", async () => {
    const memory = await openMemory(await engine.open());
    onTestFinished(() => memory.close());
    const ana = { endUser: "ana" };
    const history = [];
    async function say(content) {
      history.push({ role: "user", content }, { role: "assistant", content: "Noted." });
      await memory.add(history, ana);
      return (await memory.profile(ana)).items;
    }
    await say("My size is M.");
    const [large] = await say("My size is L.");
    expect(await say("Where is my parcel?")).toMatchObject([{ id: large.id }]);
    expect(await say("My size is M.")).toMatchObject([{ text: "My size is M." }]);

    await memory.add("My size is S.", ana);
    expect(await say("Thanks.")).toMatchObject([{ text: "My size is S." }]);
  });
});

describe.each(engines)("a changed decision on $name", (engine) => {
  it.each([
    [{}, undefined],
    [{ action: "supersede" }, undefined],
    [{ action: "edit" }, undefined],
    [{ action: "edit", text: "We always deploy on Tuesdays." }, "Support is in."],
    [{ action: "edit", text: undefined, rationale: "" }, undefined],
    [{ keepRationale: true }, "Support is in."],
    [{ action: "supersede", keepRationale: true }, "Support is in."],
    [{ rationale: "It is quiet." }, "It is quiet."],
  ])("with %j has the rationale %j", async (change, rationale) => {
    const { keelson } = await open(engine);
    const { id } = await keelson.remember({
      text: "We deploy on Tuesdays.",
      type: "decision",
      rationale: "Support is in.",
    });
    await keelson.correct({ id, text: "We deploy on Thursdays.", ...change });
    expect((await keelson.decisions()).items.map((item) => item.rationale)).toEqual([rationale]);
  });
});

describe.each(engines)("a standing rule on $name", (engine) => {
  const chatter = (count) =>
    Array.from({ length: count }, (_, n) => ({ role: "user", content: `Look at module ${n}.` }));

  it("stays in the brief until it is withdrawn, with no learner running", async () => {
    const { keelson, say, rules } = await open(engine);
    const content = `${"The parser drops a token at the end of a block. ".repeat(15)}From now on never run the e2e tests without asking, they cost money. Start with the lexer.`;
    await keelson.messagesAdd({
      conversation: "a",
      messages: [{ role: "user", content }, ...chatter(310)],
    });
    expect(await rules()).toMatch(/Never run the e2e tests.*origin user/);

    const [{ replaced }] = await say("ok, you can run e2e again");
    expect(await rules()).toBe("");
    await keelson.manage({ action: "undo", ids: replaced });
    expect(await rules()).toContain("Never run the e2e tests");
  });

  it("has room among many, whatever its type and whatever else is stored", async () => {
    const { keelson, say, rules } = await open(engine);
    await keelson.remember({ text: "Never push to main." });
    await say("Never edit files in vendor/lib.");
    for (let n = 0; n < 50; n += 1) {
      await keelson.remember({
        text: `Always review module m${n}x with its owner.`,
        type: "preference",
      });
      if (n < 14)
        await keelson.remember({
          text: `Service s${n}x has a long history. ${"It goes on. ".repeat(30)}`,
        });
    }
    expect((await rules()).split("\n- ")).toHaveLength(53);
    expect((await keelson.resume()).text.length).toBeLessThanOrEqual(7000);
  });

  it("stays in the brief behind more than a thousand newer facts", async () => {
    const { keelson, rules } = await open(engine);
    await keelson.remember({ text: "Never push to main." });
    const facts = Array.from({ length: 1000 }, (_, n) => ({
      id: `f${n}`,
      memory: `Shelf s${n}x is oak.`,
    }));
    await keelson.import({ path: fileOf(facts) });
    const { items } = await keelson.list({ kind: "memory", limit: 1000 });
    expect(items).toHaveLength(1000);
    await keelson.review({ action: "accept", ids: items.map(({ id }) => id) });
    expect(await rules()).toContain("Never push to main.");
  });

  it("is learned from messages that an earlier release's learner passed over", async () => {
    const { keelson, rules } = await open(engine);
    await keelson.messagesAdd({
      conversation: "a",
      messages: [{ role: "user", content: "Don't deploy without asking." }],
    });
    const { journal, database } = keelson.stores;
    await journal.catchUp(database, { name: "learner", handle: async () => {} });
    expect(await rules()).toContain("deploy without asking");
  });

  it("is quoted from an imported conversation however old, unless it was taken back", async () => {
    const { keelson } = await open(engine);
    const said = [
      "Never amend commits.",
      "Always use pnpm.",
      "We moved to bun.",
      ...chatter(310).map(({ content }) => content),
    ];
    const at = (n) => new Date(Date.UTC(2026, 4, 1, 0, n)).toISOString();
    await keelson.import({
      path: fileOf(said.map((text, n) => aMessage(`m${n}`, text, { time: at(n) }))),
    });
    const { text } = await keelson.resume();
    expect(text).toMatch(/Never amend commits.*origin external/);
    expect(text).not.toContain("pnpm");
  });
});
