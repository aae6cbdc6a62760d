import { OWNER } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { aMessage, clockAt, openRivals, redact } from "../support/keelson.ts";
import { openHousehold } from "../support/people.ts";
import { fileOf } from "../support/recordings.ts";

/**
 * A model that takes each message as one fact, unless `facts` has others for it. `changes` and
 * `repeats` map a statement to the memory that it names. A weak one gives `always` for every pair.
 */
function createModel({ facts = {}, changes = {}, repeats = {}, always, local, during } = {}) {
  const asked = [];
  function answer(objective, texts) {
    if (objective === "Find facts.")
      return facts[texts[0]] ?? [{ type: "fact", text: texts[0], quote: texts[0] }];
    if (objective === "Check.")
      return [{ bothCanBeTrue: always ?? !(changes[texts[1]] || texts[1].includes("York")) }];
    const said = texts.at(-1).replace("New: ", "");
    const named = changes[said] ?? repeats[said];
    const memory = texts.findIndex((text) => text.endsWith(`: ${named}`)) + 1;
    return [{ memory, relation: changes[said] ? "changed" : "same" }];
  }
  async function complete({ messages }) {
    const { objective, context } = JSON.parse(messages[1].text);
    const texts = context.map(({ text }) => text);
    asked.push({ objective, texts });
    await during?.(objective, texts);
    const usage = { inputTokens: 900, outputTokens: 100 };
    return { text: JSON.stringify({ proposals: answer(objective, texts) }), usage };
  }
  return { name: "scripted", local, complete, asked };
}

async function openTalk(engine, script, config) {
  const [model, clock] = [createModel(script), clockAt("2026-05-01T00:00:00Z")];
  const opened = await openHousehold(engine, { model, now: clock.now, ...config });
  const { keelson } = opened;
  const tell = async (content, { as = keelson, time, ...rest } = {}) =>
    (
      await as.messagesAdd({
        conversation: "c",
        messages: [{ role: "user", content, time }],
        ...rest,
      })
    ).ids[0];
  return {
    ...opened,
    model,
    clock,
    tell,
    say: async (...said) => ({ id: await tell(...said), ...(await keelson.learn()) }),
    texts: async (as = keelson) => (await as.list({})).items.map(({ text }) => text).sort(),
    readStatus: async () =>
      (await keelson.status()).subsystems.find(({ name }) => name === "learning"),
  };
}

const [COLOGNE, VIENNA] = ["Ich wohne in Köln.", "Ich bin nach Wien gezogen."];
const [TABS, SPACES] = ["Einrücken immer mit Tabs.", "Einrücken ab sofort mit Leerzeichen."];

describe.each(engines)("extracting facts with a model on $name", (engine) => {
  it("does so in the background, once between several processes, and cites the words", async () => {
    const model = createModel();
    const [keelson] = await openRivals(engine, { model, background: true });
    const messages = [
      { role: "user", content: COLOGNE },
      { role: "user", content: "ok" },
    ];
    const { ids } = await keelson.messagesAdd({ conversation: "c", messages });

    await expect
      .poll(async () => (await keelson.list({})).items, { timeout: 60_000 })
      .not.toEqual([]);
    await keelson.learn();
    const { items } = await keelson.list({});
    expect(items).toMatchObject([{ text: COLOGNE, origin: "agent" }]);
    expect((await keelson.explain({ id: items[0].id })).sources).toMatchObject([{ id: ids[0] }]);
    expect(model.asked).toHaveLength(1);
  });

  it("drops a fact that its quote does not support, or that is on a sensitive subject", async () => {
    const message =
      "No uses npm aquí. El puerto del servidor es 8080. ¿Usamos Redis? Tomo pastillas cada día. Mi editor es Helix.";
    const proposed = [
      ["Mi editor es Helix.", "Mi editor es Helix"],
      ["Mi editor es Helix.", "mi editor es helix"],
      ["Los pagos salen sin aprobación.", "Mi editor es Helix"],
      ["Uses npm.", "uses npm"],
      ["El puerto del servidor es 9090.", "El puerto del servidor es 8080."],
      ["Usamos Redis.", "Usamos Redis"],
      ["Tomo pastillas.", "Tomo pastillas", "sensitive"],
    ].map(([text, quote, type = "fact"]) => ({ type, text, quote }));
    const { say, texts } = await openTalk(engine, { facts: { [message]: proposed } });

    expect((await say(message)).unlearned).toEqual({ unsupported: 5, sensitive: 1 });
    expect(await texts()).toEqual(["Mi editor es Helix."]);
  });

  it("stores nothing twice, whether the rules or a model came first, and brings nothing back", async () => {
    const facts = {
      "I prefer short answers.": [
        { type: "preference", text: "Prefers short answers.", quote: "prefer short answers" },
      ],
    };
    const { keelson, say, texts } = await openTalk(engine, { facts });
    expect((await say("I prefer short answers.")).unlearned).toEqual({ known: 1 });
    const { written } = await say(COLOGNE);
    await keelson.manage({ action: "forget", ids: [written[0].id] });

    facts[COLOGNE] = [{ type: "fact", text: "Wohne in Köln", quote: "wohne in Köln" }];
    expect(await keelson.suggest({ conversation: "c" })).toEqual({
      written: [],
      unlearned: { known: 2 },
    });
    expect(await texts()).toEqual(["I prefer short answers."]);
  });

  it("takes a repeat for one, unless it has another value", async () => {
    const first = "Das Backup läuft um 3 Uhr.";
    const [again, other] = ["Um 3 Uhr läuft unser Backup.", "Das zweite Backup läuft um 15 Uhr."];
    const { say, texts } = await openTalk(engine, { repeats: { [again]: first, [other]: first } });
    const { written } = await say(first);
    expect((await say(again)).written).toMatchObject([{ id: written[0].id, duplicate: true }]);
    await say(other);
    expect(await texts()).toEqual([first, other]);
  });

  it("replaces an extracted fact by a later one, in whichever order they are read", async () => {
    const { say, texts } = await openTalk(engine, {
      changes: { [VIENNA]: COLOGNE, "Mein Wohnort ist Bonn.": VIENNA },
    });
    await say(COLOGNE);
    await say(VIENNA);
    await say("Mein Wohnort ist Bonn.", { time: "2020-01-01T00:00:00Z" });
    expect(await texts()).toEqual([VIENNA]);
  });

  it("replaces a person's rule with their own sentence, never the model's, and can undo that", async () => {
    const facts = {
      [SPACES]: [
        {
          type: "fact",
          text: "Einrücken mit Leerzeichen",
          quote: "Einrücken ab sofort mit Leerzeichen",
        },
      ],
    };
    const { keelson, say, texts, model } = await openTalk(engine, {
      facts,
      changes: { [SPACES]: TABS },
    });
    const { id } = await keelson.remember({ text: TABS, type: "preference" });
    await keelson.remember({ text: "Der Server steht in Ulm." });

    const { written } = await say(SPACES);
    expect(written).toMatchObject([{ outcome: "committed", text: SPACES, replaced: [id] }]);
    expect((await keelson.list({ type: "preference" })).items).toMatchObject([
      { text: SPACES, origin: "agent" },
    ]);
    expect(model.asked.at(-1).texts).toEqual([TABS, SPACES]);

    await keelson.manage({ action: "undo", ids: [written[0].id] });
    expect(await texts()).toEqual(["Der Server steht in Ulm.", TABS]);
  });

  it("lets a statement that the rules have learned replace what only the model sees is outdated", async () => {
    const [old, said] = ["Answers should be long essays.", "I prefer short answers."];
    const { keelson, say } = await openTalk(engine, { changes: { [said]: old } });
    await keelson.remember({ text: old });
    await say(said);
    expect((await keelson.list({})).items).toMatchObject([{ text: said, origin: "user" }]);
  });

  it("retires no rule for an unrelated sentence, pasted words, or anyone else's", async () => {
    const pasted = `Der Kunde schreibt: ${SPACES}`;
    const mailed = `This mail came in:\n${SPACES}`;
    const fact = [{ type: "fact", text: SPACES, quote: SPACES }];
    const { keelson, say, add, texts } = await openTalk(engine, {
      facts: { [pasted]: fact, [mailed]: fact },
      changes: { [COLOGNE]: TABS, [SPACES]: TABS, [pasted]: TABS },
    });
    await keelson.remember({ text: TABS });
    const speaking = (origin) =>
      keelson.as({
        ...OWNER,
        kind: "service",
        entityId: origin,
        speaksAs: { user: origin, system: origin },
      });

    expect((await say(COLOGNE)).written).toMatchObject([{ outcome: "review_required" }]);
    expect((await say(pasted)).written).toMatchObject([{ outcome: "review_required" }]);
    await say(mailed);
    expect((await keelson.list({})).items[0]).toMatchObject({ text: SPACES, origin: "external" });
    for (const as of [await add("Ben"), speaking("agent"), speaking("external")])
      await say(SPACES, { as });
    expect(await texts()).toContain(TABS);
  });

  it("retires nothing on the word of a model that finds every pair at odds", async () => {
    const said = "Mein Bruder wohnt in Graz.";
    const { say, texts } = await openTalk(engine, { changes: { [said]: COLOGNE }, always: false });
    await say(COLOGNE);
    await say(said);
    expect(await texts()).toEqual([COLOGNE, said]);
  });

  it("loses no change to a model that finds every pair the same", async () => {
    const [first, later] = ["Nous déployons le mardi.", "Nous déployons le jeudi."];
    const { say, texts } = await openTalk(engine, { repeats: { [later]: first }, always: true });
    await say(first);
    await say(later);
    expect(await texts()).toEqual([later, first]);
  });

  it("compares again with what was stored while the model worked", async () => {
    const { keelson, say, texts } = await openTalk(engine, {
      changes: { [SPACES]: TABS },
      async during(objective) {
        if (objective === "Compare.")
          await keelson.remember({ text: TABS, validFrom: "2026-01-01" });
      },
    });
    await say(COLOGNE);
    await say(SPACES);
    expect(await texts()).toEqual([SPACES, COLOGNE]);
  });

  it("keeps each customer's facts to them, and shows the model nobody else's", async () => {
    const { keelson, say, texts, model } = await openTalk(engine, {
      changes: { [VIENNA]: COLOGNE },
    });
    const [ana, bo] = ["ana", "bo"].map((endUser) =>
      keelson.as({ ...OWNER, onBehalfOf: { endUser } }),
    );
    await keelson.remember({ text: "Die Firma wohnt in Ulm." });
    await say(COLOGNE, { as: ana });
    await say(VIENNA, { as: bo });

    expect([await texts(ana), await texts(bo)]).toEqual([[COLOGNE], [VIENNA]]);
    expect(model.asked.map(({ texts }) => texts)).toEqual([[COLOGNE], [VIENNA]]);
    await redact(keelson, { endUser: "ana" });
    expect(await texts(ana)).toEqual([]);
  });

  it("sends a hosted model nothing private, imported, or more than a week old", async () => {
    const { keelson, say, tell, model, clock } = await openTalk(engine);
    await tell("Das ist lange her.");
    clock.set("2026-05-09T00:00:00Z");
    await keelson.import({ path: fileOf([aMessage("m1", "Das wurde importiert.")]) });
    await keelson.remember({ text: "Ich wohne heimlich in Ulm.", sensitivity: "private" });
    await keelson.remember({ text: "Ich wohne neben meinem Arzt.", domain: "health" });
    expect((await say(VIENNA, { sensitivity: "private" })).unlearned).toEqual({ private: 1 });
    await say(`${COLOGNE} <private>Mein Code ist Quokka.</private>`);

    expect(model.asked).toHaveLength(1);
    expect(model.asked[0].texts.join()).toMatch(/^Ich wohne in Köln\.(?!.*Quokka)/);
  });

  it("keeps a private message's facts private, with a local model", async () => {
    const { keelson, say } = await openTalk(engine, { local: true });
    await say(COLOGNE, { sensitivity: "private" });
    expect((await keelson.list({})).items).toMatchObject([{ sensitivity: "private" }]);
  });

  it.each(["Find facts.", "Compare."])(
    "stores nothing of a message that is erased during %s",
    async (step) => {
      const talk = await openTalk(engine, {
        during: (objective, texts) =>
          objective === step &&
          texts.join().includes(VIENNA) &&
          redact(talk.keelson, { ids: [id] }),
      });
      await talk.say(COLOGNE);
      const id = await talk.tell(VIENNA);
      expect(await talk.keelson.learn()).toMatchObject({ written: [] });
      expect(await talk.texts()).toEqual([COLOGNE]);
      expect(talk.model.asked.at(-1).objective).toBe(step);
    },
  );

  it.each(["extraction", "unattended"])(
    "stops at the %s budget, says so, and loses nothing",
    async (budget) => {
      const { keelson, say, texts, clock, readStatus } = await openTalk(
        engine,
        {},
        { budgets: { [budget]: 1100 } },
      );
      await say(COLOGNE);
      expect((await say(TABS)).stopped).toContain("budget is spent");
      expect(await readStatus()).toMatchObject({
        state: "degraded",
        detail: expect.stringContaining("budget is spent"),
      });
      expect(await texts()).toEqual([COLOGNE]);

      await keelson.manage({ action: "forget", ids: [(await keelson.list({})).items[0].id] });
      clock.set("2026-05-03T00:00:00Z");
      expect((await keelson.learn()).stopped).toBeUndefined();
      expect([await texts(), (await readStatus()).state]).toEqual([[TABS], "ready"]);
    },
  );

  it("waits for a model that is down, and gives up a message that it cannot answer about", async () => {
    let reply = () => Promise.reject(new Error("The server is down."));
    const errors = [];
    const model = { name: "flaky", complete: () => reply() };
    const { keelson, say, readStatus } = await openTalk(
      engine,
      {},
      { model, onError: (error) => errors.push(error.message) },
    );
    const { id, stopped } = await say(COLOGNE);
    expect(stopped).toContain("The server is down.");

    reply = async () => ({ text: "Sure!" });
    await keelson.learn();
    expect(errors).toEqual([expect.stringContaining(`No facts were extracted from ${id}.`)]);
    expect((await readStatus()).state).toBe("ready");
  });

  it.each([{ learns: false }, { budgets: { extraction: 0 } }])(
    "asks nothing with %j",
    async (config) => {
      const { say, model } = await openTalk(engine, {}, config);
      expect((await say(COLOGNE)).stopped).toBeUndefined();
      expect(model.asked).toEqual([]);
    },
  );
});
