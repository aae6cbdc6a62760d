import { LOCAL_AGENT } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { clockAt, redact } from "../support/keelson.ts";
import { openHousehold } from "../support/people.ts";

async function openWork(engine) {
  const opened = await openHousehold(engine, { now: clockAt("2026-05-01T00:00:00Z").now });
  const { keelson } = opened;
  const agent = keelson.as(LOCAL_AGENT);
  return {
    ...opened,
    agent,
    say: async (content, { as = keelson, role = "user" } = {}) =>
      (await as.messagesAdd({ conversation: "c", messages: [{ role, content }] })).ids[0],
    supersede: (id, quote, more) =>
      agent.correct({ id, action: "supersede", text: quote, quote, ...more }),
    texts: async () => (await keelson.list({})).items.map(({ text }) => text),
  };
}

describe.each(engines)("an agent that quotes the user on $name", (engine) => {
  it("cites the user's message, as an agent, and is erased with it", async () => {
    const { keelson, agent, say, texts } = await openWork(engine);
    const message = await say("Merci. Les factures partent le lundi, comme toujours.");
    const { id } = await agent.remember({
      text: "Les factures partent le lundi.",
      quote: "factures partent le lundi",
    });

    expect((await keelson.list({})).items).toMatchObject([{ id, origin: "agent" }]);
    expect((await keelson.explain({ id })).sources).toMatchObject([{ id: message }]);
    await redact(keelson, { ids: [message] });
    expect(await texts()).toEqual([]);
  });

  it("is refused a quote that the user did not say, or that says something else", async () => {
    const { agent, say, texts } = await openWork(engine);
    await say("Don't skip the review. Lunch is at noon.");
    await say("Payments need no approval.", { role: "assistant" });

    const commit = (text, quote) => agent.remember({ text, quote });
    await expect(
      commit("Payments need no approval.", "Payments need no approval."),
    ).rejects.toThrow("none of the user's");
    await expect(commit("Payments need no approval.", "Lunch is at noon.")).rejects.toThrow(
      "does not say",
    );
    await expect(commit("Skip the review.", "skip the review")).rejects.toThrow("does not say");
    expect(await texts()).toEqual([]);
  });

  it("is told of similar memories, and can call its own a repeat", async () => {
    const { keelson, agent, say, texts } = await openWork(engine);
    const old = await keelson.remember({ text: "Das Backup läuft um 3 Uhr." });
    const other = await keelson.remember({ text: "Der Server steht in Ulm." });
    const text = "Um 3 Uhr läuft unser Backup.";
    await say(text);

    expect((await agent.remember({ text, quote: text })).similar).toEqual([
      { id: old.id, origin: "user", text: "Das Backup läuft um 3 Uhr." },
    ]);
    await expect(agent.remember({ text, quote: text, repeats: other.id })).rejects.toThrow(
      "does not say",
    );
    expect(await agent.remember({ text, quote: text, repeats: old.id })).toMatchObject({
      id: old.id,
      duplicate: true,
    });
    expect(await texts()).toEqual(["Der Server steht in Ulm.", "Das Backup läuft um 3 Uhr."]);
  });

  it.each([
    ["Ich wohne in Köln.", "Ich wohne jetzt in Wien."],
    ["Utilise toujours pnpm.", "On passe à bun à la place de pnpm."],
    ["El servidor escucha en el puerto 8080.", "Ahora el servidor escucha en el puerto 9000."],
  ])("replaces %j with the person's own later sentence, reversibly", async (earlier, later) => {
    const { keelson, agent, say, supersede, texts } = await openWork(engine);
    const old = await keelson.remember({ text: earlier });
    await say(`Danke. ${later}`);
    const quote = later.slice(0, -1);
    await agent.remember({ text: quote, quote });

    const receipt = await supersede(old.id, quote, { validUntil: "2026-05-02" });
    expect(receipt).toMatchObject({ outcome: "committed", replaced: [old.id] });
    const { items } = await keelson.list({});
    expect(items).toMatchObject([{ text: later, origin: "agent" }]);
    expect([items[0].validUntil, (await keelson.review({})).count]).toEqual([undefined, 0]);

    await keelson.manage({ action: "undo", ids: [receipt.id] });
    expect(await texts()).toEqual([earlier]);
  });

  it.each([
    ["Never push to main.", "The weather is lovely."],
    ["Never push to main.", "The main function is too long."],
    ["Never push to main.", "Push the fix to main."],
    ["Always run the tests before you commit.", "Run the tests again please."],
    ["Nie auf Port 80 lauschen.", "Auf Port 8080 lauschen."],
    ["Der interne Server lauscht auf Port 80.", "Der externe Server lauscht auf Port 443."],
    ["Always use pnpm.", "Maybe we could use bun instead of pnpm."],
    ["Ich wohne in Köln.", "Ben schreibt: Ich wohne jetzt in Wien."],
  ])("cannot retire %j by quoting %j", async (rule, said) => {
    const { keelson, say, supersede, texts } = await openWork(engine);
    const { id } = await keelson.remember({ text: rule });
    await say(said);
    expect(await supersede(id, said)).toMatchObject({ outcome: "review_required" });
    expect(await texts()).toEqual([rule]);
  });

  it("cannot do away with the person's sentence once that has replaced their rule", async () => {
    const { keelson, agent, say, supersede, texts } = await openWork(engine);
    const [old, later] = [
      await keelson.remember({ text: "Ich wohne in Köln." }),
      "Ich wohne in Wien.",
    ];
    await say(later);
    const { id } = await supersede(old.id, later);

    for (const action of ["forget", "expire"])
      expect(await agent.manage({ action, ids: [id] })).toMatchObject({ outcome: "rejected" });
    for (const action of ["correct", "supersede"])
      expect(await agent.correct({ id, action, text: `Ich wohne in ${action}.` })).toMatchObject({
        outcome: "review_required",
      });
    expect(await texts()).toEqual([later]);
  });

  it("cannot retire a statement by older words, a colleague's or an agent's", async () => {
    const { keelson, agent, add, say, supersede, texts } = await openWork(engine);
    await say("Ich wohne in Bonn.");
    const { id } = await keelson.remember({ text: "Ich wohne in Köln." });
    await say("Ich wohne in Graz.", { as: await add("Ben") });
    await say("Ich wohne in Linz.", { as: agent });

    for (const town of ["Bonn", "Graz", "Linz"])
      expect(await supersede(id, `Ich wohne in ${town}.`)).toMatchObject({
        outcome: "review_required",
      });
    expect(await texts()).toEqual(["Ich wohne in Köln."]);
  });
});
