import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OWNER } from "@keelson/core-contracts";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { aMessage, aRun, openKeelson, redact, textsOf } from "../support/keelson.ts";

const exported = async (keelson, selection = {}) =>
  readFileSync(
    (await keelson.export({ path: join(tempFolder(), "out.jsonl"), ...selection })).path,
    "utf8",
  );

const PEOPLE = [
  aMessage("m1", "I have moved to the coast.", { name: "Kit" }),
  aMessage("m2", "The build is green. Kit is off sick today.", { name: "Lee" }),
  aMessage("m3", "The kitchen is closed.", { name: "Lee", session: "s2" }),
];

describe.each(engines)("redaction on $name", (engine) => {
  it("previews exactly what it then does, and changes nothing until it is confirmed", async () => {
    const { keelson } = await openKeelson(engine);
    const note = await keelson.capture({ text: "Hello. The vault code is 4711. Goodbye." });
    const similar = await keelson.capture({ text: "Ask for 4711 at the vault." });
    const { id } = await keelson.remember({ text: "The vault code is 4711." });
    const before = await exported(keelson);

    const { erased, masked, ...preview } = await redact(keelson, { ids: [id], confirm: false });
    expect(preview).toMatchObject({
      outcome: "confirmation_required",
      preview: [
        { id, fate: "erased" },
        { id: note.id, fate: "masked", text: "Hello. ███. Goodbye." },
        { id: similar.id, fate: "kept" },
      ],
    });
    expect(await exported(keelson)).toBe(before);
    expect(await redact(keelson, { ids: [id] })).toMatchObject({
      outcome: "committed",
      erased,
      masked,
      note: expect.stringContaining("backups"),
    });
    expect({ erased, masked }).toEqual({ erased: { memories: 1 }, masked: { sources: 1 } });
  });

  it("reaches revisions, quotes, restatements, runs, the review queue and its own reason", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    const path = tempFolder({
      "chat.jsonl": [aMessage("m1", "Fine. So quokka is the vault word, then. Next topic.")],
      "runs.jsonl": [aRun("r1", '{"note":"Read:\\nThe vault word is quokka."}')],
    });
    await keelson.import({ path });
    const [message] = (await keelson.recall({ query: "quokka" })).results;
    const write = {
      text: "The vault word is quokka.",
      sources: [message.id],
      quote: "quokka is the vault word",
      idempotencyKey: "k",
    };
    const { id } = await keelson.remember(write);
    await keelson.correct({ id, text: "The vault word is quoll.", reason: "It was misheard." });
    await (await keyed({ profile: "proposer" })).remember({
      text: "Mind this: the vault word is QUOLL",
    });

    await redact(keelson, { ids: [id], reason: "The vault word is quoll." });
    await keelson.import({ path });
    expect(await keelson.remember(write).catch(({ code }) => code)).toMatchObject({
      reason: "redacted_before",
    });
    expect(await exported(keelson)).not.toMatch(/quokka|quoll/i);
    expect(await textsOf(keelson, "topic quokka")).toEqual([
      expect.stringMatching(/^Fine\. █+\. Next topic\.$/),
    ]);
    expect((await keelson.verify()).ok).toBe(true);
  });

  it("stays in force when a masked document is imported again, changed or not", async () => {
    const { keelson } = await openKeelson(engine);
    const path = join(
      tempFolder({ "a.md": "# Keys\nThe word is quokka.\nLunch is at noon.\n" }),
      "a.md",
    );
    await keelson.import({ path });
    await redact(keelson, { text: "quokka" });

    expect((await keelson.import({ path })).unchanged).toEqual({ documents: 1 });
    for (const extra of ["Tea is at four.", "Tea is at five."]) {
      writeFileSync(path, `# Keys\nThe word is quokka.\nLunch is at noon.\n${extra}\n`);
      await keelson.import({ path });
      expect(await textsOf(keelson, "tea")).toEqual([
        `# Keys\nThe word is ██████.\nLunch is at noon.\n${extra}`,
      ]);
    }
    expect(await exported(keelson)).not.toContain("quokka");
  });

  it.each(["text", "id"])(
    "takes a document redacted by %s in a new form only when told that it is clean",
    async (by) => {
      const { keelson } = await openKeelson(engine);
      const path = tempFolder({ "quokka.md": "One.\nThe word is quokka.\nTwo." });
      await keelson.import({ path });
      const [{ id }] = (await keelson.recall({ query: "word" })).results;
      await redact(keelson, by === "id" ? { ids: [id] } : { text: "quokka" });

      writeFileSync(join(path, "quokka.md"), "One.\nTwo.\nThe word is quokka (old).");
      const { removed, skipped } = await keelson.import({ path });
      expect([removed, Object.keys(skipped)]).toEqual([
        {},
        [expect.stringContaining("--over-redactions")],
      ]);
      expect(await textsOf(keelson, "old")).toEqual([]);

      for (const [text, overRedactions] of [
        ["Clean.", true],
        ["Clean still.", false],
      ]) {
        writeFileSync(join(path, "quokka.md"), text);
        await keelson.import({ path, overRedactions });
        expect(await textsOf(keelson, "clean")).toEqual([text]);
      }
    },
  );

  it("finds a person by one of their names, under a heading, and a secret by a part of it", async () => {
    const { keelson } = await openKeelson(engine);
    const chat = [aMessage("m1", "My scan is on Friday.", { name: "Kit Lee" })];
    await keelson.import({
      path: tempFolder({ "a.jsonl": chat, "b.md": "# Kit\nOn leave.\n# Pat\nuser=zq81x7abc" }),
    });
    await redact(keelson, { person: "Kit" });
    await redact(keelson, { text: "ZQ81X7" });

    expect(await textsOf(keelson, "scan leave pat")).toEqual(["# Pat\nuser=██████abc"]);
  });

  it("leaves a masked memory with its end user, and able to come back from being forgotten", async () => {
    const { keelson } = await openKeelson(engine);
    const own = keelson.as({ ...OWNER, onBehalfOf: { endUser: "quokka" } });
    const { id } = await own.remember({ text: "Quokka likes peanuts." });
    await own.manage({ action: "forget", ids: [id] });
    await redact(keelson, { text: "quokka" });
    await own.manage({ action: "undo", ids: [id] });

    expect(await textsOf(own, "peanuts")).toEqual(["██████ likes peanuts."]);
  });

  it("erases a memory with the last of its sources", async () => {
    const { keelson } = await openKeelson(engine);
    const sources = [
      (await keelson.capture({ text: "One." })).id,
      (await keelson.capture({ text: "Two." })).id,
    ];
    await keelson.remember({ text: "Made of both.", sources });

    expect((await redact(keelson, { ids: [sources[0]] })).erased).toEqual({ sources: 1 });
    expect((await redact(keelson, { ids: [sources[1]] })).erased).toEqual({
      sources: 1,
      memories: 1,
    });
  });

  it("exports and erases a person: what they said, what is filed under them and where they are named", async () => {
    const { keelson } = await openKeelson(engine);
    await keelson.import({ path: tempFolder({ "chat.jsonl": PEOPLE }) });
    await keelson.remember({ text: "Prefers mornings.", people: ["Kit"], project: "other" });
    await keelson.remember({ text: "Kit owns the billing code." });

    const lines = (await exported(keelson, { person: "kit", allProjects: true }))
      .trim()
      .split("\n")
      .slice(1);
    expect(lines.map((line) => JSON.parse(line).text).sort()).toEqual([
      PEOPLE[0].content,
      "Kit owns the billing code.",
      "Prefers mornings.",
      PEOPLE[1].content,
    ]);
    expect(await redact(keelson, { person: "Kit", allProjects: true })).toMatchObject({
      erased: { memories: 2, messages: 1 },
      masked: { messages: 1 },
    });

    const rest = await exported(keelson);
    expect(rest).not.toMatch(/\\"Kit|Kit |coast|sick|mornings|billing/);
    expect(rest).toMatch(/The build is green/);
    expect(rest).toMatch(/The kitchen is closed/);
  });

  it("erases a conversation with the memories that rest on it, and no other", async () => {
    const { keelson } = await openKeelson(engine);
    await keelson.import({ path: tempFolder({ "chat.jsonl": PEOPLE }) });
    const [said] = (await keelson.recall({ query: "coast" })).results;
    await keelson.remember({ text: "Lives by the sea.", sources: [said.id] });
    await keelson.remember({ text: "Came up there.", conversation: "s1" });

    expect((await redact(keelson, { conversation: "s1" })).erased).toEqual({
      memories: 2,
      messages: 2,
    });
    expect(await textsOf(keelson, "coast build sea came kitchen")).toEqual([
      "The kitchen is closed.",
    ]);
  });

  it("erases a whole project, however large, with its runs", async () => {
    const { keelson } = await openKeelson(engine);
    const many = Array.from({ length: 1100 }, (_, n) => aMessage(`m${n}`, `Quokka ${n}.`));
    await keelson.import({
      path: tempFolder({ "a.jsonl": many, "b.jsonl": [aRun("r", "Quokka.")] }),
      project: "p",
    });
    await keelson.remember({ text: "Wombats stay." });

    expect((await redact(keelson, { project: "p" })).erased).toEqual({ messages: 1100, runs: 1 });
    expect(await exported(keelson)).not.toContain("Quokka");
    expect((await keelson.projects()).projects).toEqual(["default"]);
  });

  it("leaves another end user's equal words alone", async () => {
    const { keelson } = await openKeelson(engine);
    const [one, other] = ["u1", "u2"].map((endUser) =>
      keelson.as({ ...OWNER, onBehalfOf: { endUser } }),
    );
    const { id } = await one.remember({ text: "I am allergic to peanuts." });
    await other.remember({ text: "I am allergic to peanuts." });

    await redact(keelson, { ids: [id] });
    expect([await textsOf(one, "peanuts"), await textsOf(other, "peanuts")]).toEqual([
      [],
      ["I am allergic to peanuts."],
    ]);
  });

  it("exports a project to a file that another store imports, as external text", async () => {
    const { keelson } = await openKeelson(engine);
    await keelson.import({ path: tempFolder({ "chat.jsonl": PEOPLE }), project: "p" });
    await keelson.remember({
      text: "We chose teal.",
      type: "decision",
      rationale: "It is calm.",
      project: "p",
      sensitivity: "private",
    });
    await keelson.capture({ text: "A note on teal.", project: "p" });
    await keelson.remember({ text: "Teal is elsewhere." });
    const { path } = await keelson.export({ path: join(tempFolder(), "p.jsonl"), project: "p" });

    const { keelson: other } = await openKeelson(engine);
    expect(await other.import({ path })).toMatchObject({
      imported: { messages: 3, memories: 1, documents: 1 },
      projects: ["p"],
    });
    expect((await other.import({ path })).imported).toEqual({});
    expect((await other.decisions({ project: "p" })).items).toMatchObject([
      { rationale: "It is calm.", origin: "external", sensitivity: "private" },
    ]);
  });
});
