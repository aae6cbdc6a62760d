import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { clockAt, openKeelson, textsOf } from "../support/keelson.ts";

async function open(engine) {
  const clock = clockAt("2026-06-01T09:00:00Z");
  const opened = await openKeelson(engine, { now: clock.now, learns: false });
  /** Adds a conversation on the first of a month. A text alone is the user's. */
  const say = (month, ...turns) =>
    opened.keelson.messagesAdd({
      conversation: `month ${month}`,
      messages: turns.map((turn) => ({
        role: "user",
        time: `2026-0${month}-01T09:00:00Z`,
        ...(typeof turn === "string" ? { content: turn } : turn),
      })),
    });
  return { ...opened, clock, say };
}

const OLD = "Always write commit messages in English.";
const NEW =
  "A small thing about the workflow: from now on I want you to write our commit messages in Norwegian, like the rest of the paperwork.";
const QUESTION = "How should I write commit messages?";

describe.each(engines)("recall over time on $name", (engine) => {
  it("leads with the latest statement, at any limit, and marks the older one with its date", async () => {
    const { keelson, say } = await open(engine);
    await say(3, NEW);
    await say(1, OLD);

    const { results, trace } = await keelson.recall({ query: QUESTION });
    expect(results.map(({ text, later }) => [text, later])).toEqual([
      [NEW, undefined],
      [OLD, { id: results[0].id, time: "2026-03-01T09:00:00.000Z" }],
    ]);
    expect(results[0].score).toBeGreaterThan(results[1].score);
    expect(trace.stages.at(-1)).toMatchObject({ stage: "recency", status: "ran" });
    expect(await textsOf(keelson, QUESTION, { limit: 1 })).toEqual([NEW]);
    expect((await keelson.context({ query: QUESTION })).text).toMatch(
      /English.*OLDER than evt_\w+ of 2026-03-01/,
    );
  });

  it.each([
    [
      "Which test runner do we use?",
      "Always use jest as the test runner.",
      "heads up, we moved to vitest as our test runner",
    ],
    [
      "test timeout",
      "Set the test timeout to 30 seconds.",
      "Make the test timeout a minute, since CI is slower than we thought.",
    ],
    [
      "Quelle est mon adresse ?",
      "Mon adresse est rue Haute.",
      "Ma nouvelle adresse est rue Basse, au troisième étage à gauche.",
    ],
  ])("answers %j with the later of two statements", async (query, earlier, later) => {
    const { keelson, say } = await open(engine);
    await say(1, earlier);
    await say(3, later);

    expect(await textsOf(keelson, query)).toEqual([later, earlier]);
  });

  it("still finds the past", async () => {
    const { keelson, say } = await open(engine);
    await say(1, NEW.replace("Norwegian", "English"));
    await say(3, "Always write commit messages in Norwegian.");

    for (const query of [
      "How did we write commit messages before?",
      "How did we write commit messages in January?",
    ])
      expect((await textsOf(keelson, query))[0]).toContain("English");
    expect(await textsOf(keelson, QUESTION, { asOf: "2026-02-01" })).toEqual([
      expect.stringContaining("English"),
    ]);
  });

  it("finds what a memory replaced by the words of that memory, and the first of all", async () => {
    const { keelson, clock } = await open(engine);
    const texts = [
      "Install with npm.",
      "Stick to pnpm.",
      "Try yarn.",
      "Our package manager is bun.",
    ];
    let { id } = await keelson.remember({ text: texts[0] });
    for (const [at, text] of texts.slice(1).entries()) {
      clock.set(`2026-07-0${at + 1}T09:00:00Z`);
      ({ id } = await keelson.correct({ action: "supersede", id, text }));
    }
    const findFirst = async (query, more) => (await textsOf(keelson, query, more))[0];

    expect(await findFirst("What was our previous package manager?")).toBe(texts[2]);
    expect(await findFirst("How did we install before?")).toBe(texts[2]);
    expect(await findFirst("What did we have before bun?")).toBe(texts[2]);
    expect(await findFirst("What did we have before yarn?")).toBe(texts[1]);
    expect(await findFirst("What was the package manager originally?")).toBe(texts[0]);
    expect(await findFirst("our previous package manager", { status: "active" })).toBe(texts[3]);
  });

  it("leads with the first of three statements when asked for the original", async () => {
    const { keelson, say } = await open(engine);
    for (const [at, day] of ["Mondays", "Tuesdays", "Fridays"].entries())
      await say(at + 1, `We deploy on ${day}.`);

    expect((await textsOf(keelson, "When did we deploy originally?"))[0]).toContain("Mondays");
    expect((await textsOf(keelson, "When did we deploy before?"))[0]).toContain("Tuesdays");
  });

  it.each(["I'm vegetarian.", "I'm vegetarian, which boxes can I get?"])(
    "marks the remark %j once it is said to hold no more",
    async (remark) => {
      const { keelson, say } = await open(engine);
      await say(1, remark);
      await say(3, "I'm not vegetarian any more. What do you recommend?");

      const { results } = await keelson.recall({ query: "Am I vegetarian?" });
      expect(results[1]).toMatchObject({ text: remark, later: { id: results[0].id } });
    },
  );

  it("does not take the word for a question's time as a part of its subject", async () => {
    const { keelson, say } = await open(engine);
    await say(1, "My address is 12 Oak St.");
    await say(2, "The current sale is good.");
    await say(3, "Just so that you know, my new address is 9 Ash Lane, by the station in Bath.");

    expect((await textsOf(keelson, "What is my current address?"))[0]).toContain("Ash Lane");
  });

  it("does not take one order for a later version of another", async () => {
    const { keelson, say } = await open(engine);
    await say(1, "My order 111 is late.");
    await say(3, "My order 222 came broken.");

    const { results } = await keelson.recall({ query: "What about my orders?" });
    expect(results.map(({ later }) => later)).toEqual([undefined, undefined]);
  });

  it("follows a change of mind within one conversation", async () => {
    const { keelson, say } = await open(engine);
    await say(1, OLD, { role: "assistant", content: "Fine." }, NEW);

    expect((await textsOf(keelson, QUESTION))[0]).toBe(NEW);
  });

  it.each([
    ["a remark", "The deploy is slow, and somebody has to look into that soon enough."],
    ["a question", "Do we deploy on Fridays, or is that only what the wiki says?"],
    ["a guess", "Maybe we deploy on Fridays in some other team that I worked in."],
    ["an assistant's reply", { role: "assistant", content: "We deploy on Fridays now." }],
  ])("does not put %s ahead of a person's rule", async (_, later) => {
    const { keelson, say } = await open(engine);
    await say(1, "We deploy on Tuesdays.");
    await say(3, later);

    const [first] = (await keelson.recall({ query: "When do we deploy?" })).results;
    expect([first.text, first.later]).toEqual(["We deploy on Tuesdays.", undefined]);
  });

  it("leaves two memories that share one word and may both hold unmarked", async () => {
    const { keelson } = await open(engine);
    await keelson.remember({ text: "We deploy on Tuesdays." });
    await keelson.remember({ text: "We deploy with a script in the tools folder." });

    const { results } = await keelson.recall({ query: "When do we deploy?" });
    expect(results.map(({ later }) => later)).toEqual([undefined, undefined]);
    expect(results[0].text).toBe("We deploy on Tuesdays.");
  });

  it("puts a person's statement ahead of an outsider's later one", async () => {
    const { keelson, say } = await open(engine);
    await say(1, NEW);
    await keelson.capture({ text: OLD, origin: "external" });

    const { results } = await keelson.recall({ query: QUESTION });
    expect(results.map(({ text, later }) => [text, later])).toEqual([
      [NEW, undefined],
      [OLD, undefined],
    ]);
  });

  it("does not let the same question, asked before, stand in for its answer", async () => {
    const { keelson, say } = await open(engine);
    await say(1, OLD);
    await say(2, QUESTION, { role: "assistant", content: "You write commit messages in English." });
    await say(3, NEW);

    expect((await textsOf(keelson, QUESTION))[0]).toBe(NEW);
  });

  it("does not take one person's statement for a later version of another's", async () => {
    const { keelson, say } = await open(engine);
    await say(1, { name: "Ana", content: "I always take the train to work." });
    await say(3, { name: "Ben", content: "I now take the night train to work." });

    const { results } = await keelson.recall({ query: "Who takes the train to work?" });
    expect(results.map(({ later }) => later)).toEqual([undefined, undefined]);
  });

  it("finds a replacement by the words of what it replaced, and that for a question about the past", async () => {
    const { keelson, clock } = await open(engine);
    const old = await keelson.remember({ text: "Our office is in Paris." });
    clock.set("2026-07-01T09:00:00Z");
    const { id } = await keelson.correct({
      action: "supersede",
      id: old.id,
      text: "The company has moved to Berlin.",
    });

    expect((await keelson.recall({ query: "Where is our office?" })).results).toMatchObject([
      { id, replaces: [{ id: old.id, status: "superseded" }] },
    ]);
    expect(await textsOf(keelson, "Where is our office?", { type: "decision" })).toEqual([]);
    expect((await keelson.recall({ query: "Where was our office before?" })).results).toMatchObject(
      [{ id: old.id, status: "superseded", outdated: { id } }],
    );
    expect((await keelson.ask({ question: "Where is our office?" })).claims).toMatchObject([
      { text: expect.stringContaining("Berlin") },
    ]);
    expect((await keelson.ask({ question: "Where was our office?" })).claims).toMatchObject([
      { text: expect.stringMatching(/since replaced.*Paris/) },
    ]);

    await keelson.manage({ action: "forget", ids: [id], reason: "Noise." });
    expect(await textsOf(keelson, "Where is our office?")).toEqual([]);
  });

  it("does not give a replacement to a key that may not read it", async () => {
    const { keelson, keyed } = await open(engine);
    const old = await keelson.remember({ text: "Our office is in Paris." });
    const { id } = await keelson.correct({
      action: "supersede",
      id: old.id,
      text: "The company has moved to Berlin.",
    });
    await keelson.correct({ id, action: "edit", sensitivity: "private" });

    expect(await textsOf(await keyed({}), "Where is our office?")).toEqual([]);
  });

  it("puts a corrected memory ahead of a message from before the correction", async () => {
    const { keelson, clock, say } = await open(engine);
    const { id } = await keelson.remember({
      text: "The staging port is 8443.",
      validFrom: "2026-01-01",
    });
    await say(3, "The staging port is 8443.");
    clock.set("2026-07-01T09:00:00Z");
    await keelson.correct({ id, text: "The staging port is 9443.", reason: "A slip." });

    expect((await textsOf(keelson, "What is the staging port?"))[0]).toBe(
      "The staging port is 9443.",
    );
  });
});
