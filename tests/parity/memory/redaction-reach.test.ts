import { readFileSync } from "node:fs";
import { join } from "node:path";
import { OWNER } from "@keelson/core-contracts";
import { httpServer, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { openProxy, user } from "../support/gateway.ts";
import { aMessage, openKeelson, redact, textsOf } from "../support/keelson.ts";

const SAID = "I would like to speak to a human agent about my order please.";

const actFor = (keelson, endUser) => keelson.as({ ...OWNER, onBehalfOf: { endUser } });
const exportTo = (keelson, selection) =>
  keelson.export({ path: join(tempFolder(), "out.jsonl"), ...selection });
const dump = async (keelson) => readFileSync((await exportTo(keelson)).path, "utf8");
const preview = (keelson, selection) => redact(keelson, { ...selection, confirm: false });
const listAll = async (methods) => (await textsOf(methods, "desk marlowe")).sort();
const readTask = async (keelson, { run }) => (await keelson.runsShow({ id: run })).task;

describe.each(engines)("what a redaction reaches, on $name", (engine) => {
  it("finds a person at the gateway by a message's name, and leaves what others said", async () => {
    const { keelson, chat } = await openProxy(engine, ({ messages }) => ({
      text: `Noted: ${messages.at(-1).content}`,
    }));
    const by = (name, content) => ({ ...user(content), name });
    const own = "My quokka sleeps in the shed behind the old red bakery.";
    await chat([by("Ana_Silva", "Book the numbat room.")], { conversation: "alone" });
    await chat([by("Bo", "I have a wombat."), by("Ana_Silva", own)], { conversation: "both" });
    const findWords = (text) => ["numbat", "quokka", "wombat"].filter((one) => text.includes(one));

    const { path } = await exportTo(keelson, { person: "Ana" });
    expect(findWords(readFileSync(path, "utf8"))).toEqual(["numbat", "quokka"]);
    const { erased } = await redact(keelson, { person: "Ana Silva" });
    expect(erased).toEqual({ messages: 1, runs: 1 });
    expect(findWords(await dump(keelson))).toEqual(["wombat"]);
    expect(await dump(keelson)).not.toMatch(/silva/i);
    expect((await keelson.verify()).ok).toBe(true);
  });

  it("keeps to the current project, and says where else the end user is", async () => {
    const { keelson } = await openKeelson(engine);
    const own = actFor(keelson, "42");
    await own.remember({ text: "Likes teal." });
    await own.remember({ text: "Likes orange.", project: "globex" });

    expect(await exportTo(keelson, { endUser: "42" })).toMatchObject({
      rows: 1,
      elsewhere: { globex: 1 },
    });
    expect(await preview(keelson, { endUser: "42" })).toMatchObject({
      projects: ["default"],
      people: ["42"],
      preview: [
        { fate: "erased", project: "default", text: "Likes teal." },
        { fate: "kept", project: "globex", why: "other_project" },
      ],
    });
    expect(await redact(keelson, { endUser: "42" })).toMatchObject({ kept: { globex: 1 } });
    await expect(redact(keelson, { endUser: "42" })).rejects.toThrow(/Nothing in default.*globex/);
    expect(await textsOf(own, "likes", { project: "globex" })).toEqual(["Likes orange."]);

    await redact(keelson, { endUser: "42", allProjects: true });
    expect(await textsOf(own, "likes", { project: "globex" })).toEqual([]);
  });

  it("names the files and people that it touches, and the copies that it leaves", async () => {
    const { keelson } = await openKeelson(engine);
    const path = tempFolder({
      "notes.md": "Hello. The vault code is 4711.",
      "chat.jsonl": [aMessage("m1", "So the vault code is 4711.", { name: "Lee" })],
    });
    await keelson.import({ path });
    const far = await keelson.capture({ text: "The vault code is 4711.", project: "other" });
    const { id } = await keelson.remember({ text: "The vault code is 4711." });

    const shown = await preview(keelson, { ids: [id] });
    expect(shown).toMatchObject({
      projects: ["default"],
      files: [expect.stringMatching(/notes\.md$/)],
      people: ["Lee"],
      kept: { other: 1 },
    });
    expect(shown.preview.at(-1)).toMatchObject({ id: far.id, fate: "kept", why: "other_project" });
  });

  it("takes shared text out of a model's reply to a customer, and never out of a customer's own words", async () => {
    const { keelson, chat } = await openProxy(engine, () => ({ text: SAID }));
    const { id } = await keelson.remember({ text: SAID });
    const told = await chat([user("Hello.")], { "end-user": "told" });
    const spoke = await chat([user(SAID)], { "end-user": "spoke" });

    await redact(keelson, { ids: [id] });
    expect((await keelson.runsShow({ id: told.run })).answer).toMatch(/^█+\.$/);
    expect(await keelson.runsShow({ id: spoke.run })).toMatchObject({ task: SAID, answer: SAID });
  });

  it("takes a person's memory out of a later conversation that it was recalled into", async () => {
    const { keelson, chat } = await openProxy(engine, () => ({ text: SAID }));
    await keelson.remember({ text: SAID, people: ["Kit"] });
    const told = await chat([user("What was the complaint?")], { conversation: "told" });
    const spoke = await chat([user(SAID)], { conversation: "spoke" });

    await redact(keelson, { person: "Kit" });
    expect((await keelson.runsShow({ id: told.run })).answer).toMatch(/^█+\.$/);
    expect(await keelson.runsShow({ id: spoke.run })).toMatchObject({ task: SAID, answer: SAID });
  });

  it("leaves the equal words of another speaker, and a document that a conversation only repeated", async () => {
    let time = 0;
    const { keelson } = await openKeelson(engine, { now: () => 1e12 + time++ });
    await keelson.capture({ text: SAID });
    const messages = ["Kit", "Lee"].map((name) => ({ ...user(SAID), name }));
    await keelson.messagesAdd({ conversation: "c", messages });
    await keelson.capture({ text: `Later: ${SAID}` });

    await redact(keelson, { person: "Kit" });
    expect((await textsOf(keelson, "human agent later")).sort()).toEqual([
      SAID,
      SAID,
      expect.stringMatching(/^Later: █+\.$/),
    ]);
  });

  it("keeps a customer's own memory when the shared text that it cites is erased", async () => {
    const { keelson } = await openKeelson(engine);
    const { id } = await keelson.capture({ text: SAID });
    await actFor(keelson, "u1").remember({ text: SAID, sources: [id] });

    await redact(keelson, { ids: [id] });
    expect(await textsOf(actFor(keelson, "u1"), "human agent")).toEqual([SAID]);
  });

  it("keeps a memory that only shares a sentence with what is erased, or came up in another conversation", async () => {
    const { keelson } = await openKeelson(engine);
    await keelson.messagesAdd({ conversation: "a", messages: [user(SAID)] });
    await keelson.remember({ text: `${SAID} Refunds take ten days.` });
    await keelson.remember({ text: SAID, conversation: "b" });

    expect((await redact(keelson, { conversation: "a" })).erased).toEqual({ messages: 1 });
    expect((await textsOf(keelson, "human agent refunds")).sort()).toEqual([
      SAID,
      expect.stringMatching(/^█+\. Refunds take ten days\.$/),
    ]);
  });

  it("refuses a name that fits two people, and spares a namesake", async () => {
    const { keelson } = await openKeelson(engine);
    for (const name of ["Kit Lee", "Kit Marlowe"])
      await keelson.remember({ text: `Desk of ${name.slice(4)}.`, people: [name] });
    await expect(redact(keelson, { person: "Kit" })).rejects.toThrow("Kit Lee or Kit Marlowe");

    await keelson.remember({ text: "Desk by the door.", people: ["Kit"] });
    await keelson.capture({ text: "Kit Marlowe wrote it. Ask kit first. Bring the kit too." });
    await redact(keelson, { person: "Kit" });
    expect(await listAll(keelson)).toEqual([
      "Desk of Lee.",
      "Desk of Marlowe.",
      "Kit Marlowe wrote it. ██████████████ Bring the kit too.",
    ]);
  });

  it.each([
    ["Anne", "Anne-Marie", "Anne-Marie drives. Anne swims.", "Anne-Marie drives. ███████████"],
    ["李明", "李明华", "李明华开车。李明游泳。", "李明华开车。█████"],
  ])(
    "spares the namesake of %s whose name has no space in it",
    async (person, other, text, left) => {
      const { keelson } = await openKeelson(engine);
      await keelson.remember({ text: "Has a desk.", people: [person] });
      await keelson.remember({ text: "Has a locker.", people: [other] });
      await keelson.capture({ text });

      await redact(keelson, { person });
      expect(await dump(keelson)).toContain(left);
    },
  );

  it("previews a memory that would lose all of its words by what it says now", async () => {
    const { keelson } = await openKeelson(engine);
    const { id } = await keelson.remember({ text: "Larchgate Road" });

    expect((await preview(keelson, { text: "Larchgate Road" })).preview).toEqual([
      { id, fate: "erased", project: "default", text: "Larchgate Road" },
    ]);
  });

  it("reaches a webhook's post that is still queued, and leaves another customer's", async () => {
    const calls = [{ name: "refund", arguments: '{"amount":90}' }];
    const receiver = await httpServer((_, response) => response.end());
    const gateway = { webhook: { url: receiver.url, secret: "a secret of some length" } };
    const { keelson, chat } = await openProxy(engine, () => ({ calls }), { gateway });
    for (const who of ["ana", "ben"])
      await chat([user("Refund me.")], { "end-user": who, conversation: "larchgate-7" });

    await redact(keelson, { text: "larchgate", endUser: "ana" });
    const posts = (await dump(keelson))
      .split("\n")
      .filter((row) => row.includes("gateway.webhook"));
    expect(posts).toHaveLength(2);
    expect(posts.find((row) => /"ana\W/.test(row))).toContain("█████████-7");
    expect(posts.find((row) => /"ben\W/.test(row))).toContain("larchgate-7");
  });

  it("never hands over an approved call with words blacked out of it", async () => {
    const calls = [{ name: "refund", arguments: '{"amount":90,"to":"12 Larchgate"}' }];
    const { keelson, chat } = await openProxy(engine, () => ({ calls }));
    const [asked, conversation] = [[user("Refund me.")], "c1"];
    const { hold } = await chat(asked, { conversation });
    await keelson.approve({ id: hold });

    await redact(keelson, { text: "Larchgate" });
    expect(await chat(asked, { conversation, approval: hold })).toMatchObject({
      status: 409,
      code: "hold_closed",
    });
  });

  it("refuses a name that several customers go by, and leaves what another customer says of someone", async () => {
    const { keelson } = await openKeelson(engine);
    const say = (endUser, name, text) =>
      actFor(keelson, endUser).messagesAdd({
        conversation: "c",
        messages: [{ ...user(text), name }],
      });
    await say("u1", "Kit", "Hello.");
    await say("u2", "Kit", "Good day.");
    await say("u3", "Pat", "Kit is my sister.");
    await expect(redact(keelson, { person: "Kit" })).rejects.toThrow("u1, u2");

    expect((await redact(keelson, { person: "Kit", endUser: "u1" })).erased).toEqual({
      messages: 1,
    });
    expect((await redact(keelson, { person: "Kit" })).kept).toEqual({ default: 1 });
    await expect(redact(keelson, { person: "Kit" })).rejects.toThrow("add the end user");
    expect(await textsOf(actFor(keelson, "u3"), "sister")).toEqual(["Kit is my sister."]);
  });

  it("blacks out each of a known person's names, and finds their runs even once their entity is erased", async () => {
    const { keelson, chat } = await openProxy(engine, () => ({ text: "Noted." }));
    const { id } = await keelson.entityCreate({
      name: "Ana",
      trust: "trusted-user",
      aliases: ["Annie"],
    });
    const { key } = await keelson.keyCreate({ entity: id });
    await chat([user(SAID)], { key, project: "far" });
    await keelson.capture({ text: "Annie is on leave. Lunch is at noon." });

    const { preview: rows } = await preview(keelson, { person: "Ana" });
    expect(rows).toContainEqual(expect.objectContaining({ id, why: "configuration" }));
    await redact(keelson, { person: "Ana" });
    expect(await textsOf(keelson, "lunch")).toEqual(["██████████████████ Lunch is at noon."]);

    await redact(keelson, { ids: [id] });
    await redact(keelson, { person: id, project: "far" });
    expect(await dump(keelson)).not.toMatch(/Annie|human agent/);
  });

  it("still finds an end user's conversation after their id has been redacted as text", async () => {
    const { keelson, chat } = await openProxy(engine, () => ({ text: "Noted." }));
    const endUser = "zed@example.com";
    const run = await chat([user(`I am ${endUser}, from Larchgate.`)], { "end-user": endUser });

    expect((await preview(keelson, { text: endUser })).preview).toMatchObject([
      { why: "end_user_id" },
    ]);
    await redact(keelson, { text: endUser });
    expect(await readTask(keelson, run)).toBe("I am ███████████████, from Larchgate.");
    await redact(keelson, { endUser });
    expect(await dump(keelson)).not.toMatch(/Larchgate|zed@/);
  });

  it("erases a shared allowance with the last conversation that was held for its value", async () => {
    const calls = [{ name: "send_mail", arguments: { to: "x@home.example" } }];
    const { keelson, chat } = await openProxy(engine, () => ({ calls }));
    await chat([user("Mail it.")], { conversation: "a" });
    const { hold } = await chat([user("Mail it.")], { conversation: "b" });
    await keelson.approve({ id: hold, always: true });

    expect((await redact(keelson, { conversation: "a" })).erased).toEqual({ runs: 1 });
    expect((await redact(keelson, { conversation: "b" })).erased).toEqual({
      runs: 1,
      allowances: 1,
    });
  });

  it("reaches a number and a field's name in metadata", async () => {
    const { keelson } = await openKeelson(engine);
    await keelson.remember({ text: "Call back.", metadata: { phone: 5551234567, quokka: true } });
    for (const text of ["5551234567", "quokka"]) await redact(keelson, { text });

    expect((await keelson.list()).items[0].metadata).toEqual({
      phone: "██████████",
      "██████": true,
    });
  });

  it("erases a schedule that was set for the end user, or for the project", async () => {
    const { keelson } = await openKeelson(engine);
    const definition = { name: "nap", inputs: { note: {} }, steps: [{ sleep: 1 }] };
    await keelson.workflowInstall({ definition });
    const inputs = { note: "Larchgate" };
    await keelson.scheduleSet({
      name: "nightly",
      workflow: "nap",
      cron: "@daily",
      inputs,
      project: "p",
    });

    await expect(redact(keelson, { text: "Larchgate", project: "p" })).rejects.toThrow("by its id");
    expect((await redact(keelson, { project: "p" })).erased).toEqual({ schedules: 1 });
    expect(await dump(keelson)).not.toContain("Larchgate");
    expect((await keelson.scheduleList()).schedules.map(({ name }) => name)).not.toContain(
      "nightly",
    );
  });

  it("counts a request whose conversation is erased while the provider answers it", async () => {
    const usage = { prompt_tokens: 7, completion_tokens: 3 };
    const choices = [
      { index: 0, finish_reason: "stop", message: { role: "assistant", content: "Larchgate." } },
    ];
    const answerAfterErasure = async (response) => {
      await redact(keelson, { endUser: "zed" });
      response
        .setHeader("content-type", "application/json")
        .end(JSON.stringify({ id: "r", choices, usage }));
    };
    const { keelson, chat } = await openProxy(engine, [{ text: "Noted." }, answerAfterErasure]);
    for (const text of ["Hello.", "Where?"])
      await chat([user(text)], { "end-user": "zed", conversation: "c" });

    expect(
      (await keelson.usage({ by: ["endUser"] })).rows.map(({ endUser, requests }) => [
        endUser,
        requests,
      ]),
    ).toEqual([[undefined, 2]]);
    expect(await dump(keelson)).not.toMatch(/Larchgate|zed\b/);
  });

  it("still lists a project of conversations after one of its customers is erased", async () => {
    const { keelson, chat } = await openProxy(engine, () => ({ text: "Noted." }));
    await chat([user("Hello.")], { "end-user": "stays" });
    await chat(
      Array.from({ length: 25 }, (_, n) => user(`Line ${n}.`)),
      { "end-user": "goes" },
    );

    await redact(keelson, { endUser: "goes" });
    expect((await keelson.projects()).projects).toEqual(["default"]);
    await redact(keelson, { project: "default" });
    expect((await keelson.projects()).projects).toEqual([]);
  });

  it.each([
    [{ text: "zq81x7" }, "Leaked user=zq81x7abc by mistake", "Leaked user=█████████ by mistake"],
    [{ person: "Kit" }, "Kit's asthma is private", "███'s ██████ is private"],
    [{ project: "default" }, "It had 4711 in it", "It had ████ in it"],
    [{ conversation: "c" }, "pin4711 or 4711, by mistake", "███████ or ████, by mistake"],
  ])("journals a reason with none of what %j removes", async (selection, reason, journaled) => {
    const { keelson } = await openKeelson(engine);
    await keelson.capture({ text: "The login is zq81x7abc. Kit has asthma." });
    await keelson.remember({ text: "The door code is 4711.", conversation: "c" });

    await redact(keelson, { ...selection, reason });
    expect(await dump(keelson)).toContain(journaled);
  });

  it("exports a customer's conversations in a file that import still reads", async () => {
    const { keelson, chat } = await openProxy(engine, () => ({ text: "Noted." }));
    await chat([user(SAID)], { "end-user": "lee" });
    await actFor(keelson, "lee").remember({ text: "Likes teal." });
    const { path } = await exportTo(keelson, { endUser: "lee" });

    const lines = readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(
      lines.filter(({ kind }) => kind === "event").flatMap(({ data }) => data.text ?? []),
    ).toEqual([SAID, "Noted."]);
    const { keelson: other } = await openKeelson(engine);
    expect((await other.import({ path })).imported).toEqual({ memories: 1 });
  });
});
