import { LOCAL_AGENT, OWNER } from "@keelson/core-contracts";
import { scriptedEngine } from "@keelson/runtime";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { textsOf } from "../support/keelson.ts";
import { openHousehold } from "../support/people.ts";

const about = async (methods, person) =>
  (await methods.list({ person })).items.map(({ text }) => text).sort();

describe.each(engines)("people in memories on $name", (engine) => {
  it("links what was stored before anyone was known, by name, alias and first name, and follows a merge", async () => {
    const { keelson } = await openHousehold(engine);
    const texts = [
      "Bobby plays chess.",
      "Robert Lang owns the boat.",
      "Yesterday Robert's car broke down.",
    ];
    for (const text of [...texts, "Robert Frost wrote poems.", "The bobby pins are in the box."])
      await keelson.remember({ text });
    const robert = await keelson.entityCreate({ name: "Robert Lang" });
    await keelson.entityCreate({ name: "Bobby" });
    expect(await about(keelson, robert.id)).toEqual(texts.slice(1));

    const { id } = await keelson.entityMerge({ entity: "Robert Lang", other: "Bobby" });
    expect(await about(keelson, "bobby")).toEqual(texts);
    const { results, people } = await keelson.recall({ query: "What does Robert play?" });
    expect(results[0]).toMatchObject({ text: texts[0], entities: [{ id, name: "Robert Lang" }] });
    expect(people).toEqual([{ id, name: "Robert Lang", as: "Robert" }]);
    expect((await keelson.ask({ question: "What does Robert play?" })).answer).toContain("chess");
  });

  it("takes a common word or a shared first name for nobody", async () => {
    const { keelson } = await openHousehold(engine);
    for (const name of ["Will", "Ana Lima", "Ana Berg"]) await keelson.entityCreate({ name });
    const meant = async (query) =>
      ((await keelson.recall({ query })).people ?? []).map(({ name }) => name);

    expect(await meant("Will it rain, and will Ana mind?")).toEqual([]);
    expect(await meant("Did Will call ana berg?")).toEqual(["Will", "Ana Berg"]);
  });

  it("follows relationships, as far as the caller's ceiling, and for no customer", async () => {
    const { keelson, add } = await openHousehold(engine);
    const kid = await add("Kid", "sub-user");
    for (const name of ["Ana", "Ben", "Moss"]) await keelson.entityCreate({ name });
    await keelson.entityRelate({ entity: "owner", relation: "sister", other: "Ana" });
    await keelson.entityRelate({ entity: "Ana", relation: "line manager", other: "Ben" });
    await keelson.entityRelate({
      entity: "Ana",
      relation: "therapist",
      other: "Moss",
      sensitivity: "private",
    });
    for (const text of ["Ben sails.", "Moss paints."]) await keelson.remember({ text });

    expect(await textsOf(keelson.as(LOCAL_AGENT), "my sister's line manager")).toEqual([
      "Ben sails.",
    ]);
    expect(await textsOf(keelson, "Ana’s therapist")).toEqual(["Moss paints."]);
    expect(JSON.stringify(await kid.recall({ query: "Ana's therapist" }))).not.toContain("Moss");
    expect(await textsOf(kid, "my sister's line manager")).toEqual([]);
    const customer = keelson.as({ ...OWNER, onBehalfOf: { endUser: "u" } });
    expect(await textsOf(customer, "Ana's line manager")).toEqual([]);
  });

  it("keeps two people's statements about themselves apart, and answers each with their own", async () => {
    const { keelson, add } = await openHousehold(engine);
    const [ana, ben, cy] = [await add("Ana"), await add("Ben"), await add("Cy")];
    const receipts = [];
    for (const [who, text] of [
      [ana, "My locker number is 12."],
      [ben, "My locker number is 40."],
      [ana, "I am vegetarian."],
      [ben, "I am vegetarian."],
    ])
      receipts.push(await who.remember({ text }));
    const answer = async (who, question) => (await who.ask({ question })).answer;

    expect(receipts).toEqual(receipts.map(({ id }) => ({ id, outcome: "committed" })));
    expect(await answer(ben, "What is my locker number?")).toMatch(/^A memory \(Ben\).*is 40\."$/);
    expect(await answer(keelson, "What is Ana's locker number?")).toMatch(
      /^A memory \(Ana\).*is 12\."$/,
    );
    expect(await answer(cy, "What is my locker number?")).toBe("Not known.");
    expect(JSON.stringify(await keelson.recall({ query: "locker" }))).not.toContain("conflicts");
    expect((await ana.remember({ text: "My locker number is 13." })).replaced).toEqual([
      receipts[0].id,
    ]);
  });

  it("tells the model of a run who is asking, and whose words it recalls", async () => {
    const model = scriptedEngine([({ messages }) => ({ text: messages[1].text })]);
    const { add } = await openHousehold(engine, { model });
    await (await add("Ben")).remember({ text: "I cook dinner on Fridays." });
    const { answer } = await (await add("Ana")).run({ task: "Plan dinner." });
    expect(answer).toMatch(/^Asked by: {"name":"Ana","channel":"web"}\n.*"by":"Ben"/s);
  });
});
