import { tempFolder } from "@keelson/test-support";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { aMessage, openKeelson, textsOf } from "../support/keelson.ts";

/** Each message is its text, or its text and fields. It has a conversation of its own unless it names one. */
async function storeOf(engine, messages) {
  const { keelson } = await openKeelson(engine);
  const lines = messages.map((given, n) => {
    const [text, fields] = [given].flat();
    return aMessage(`m${n}`, text, { session: `s${n}`, ...fields });
  });
  await keelson.import({ path: tempFolder({ "chat.jsonl": lines }) });
  return {
    keelson,
    best: async (...args) =>
      (await keelson.recall(Object.assign({ query: args[0] }, args[1]))).results[0]?.ref,
  };
}

describe.each(contractEngines)("ranking on $name", (engine) => {
  it("favours the speaker or the role that is asked about, and still finds the others", async () => {
    const { keelson, best } = await storeOf(engine, [
      ["The garden needs compost.", { name: "Kit Lee" }],
      ["The garden needs water.", { name: "Pat" }],
      ["A bicycle needs oil.", { role: "assistant" }],
      "The old bicycle in the shed needs a lot of oil.",
    ]);

    expect([await best("What did Kit say about the garden?"), await best("Pat's garden")]).toEqual([
      "m0",
      "m1",
    ]);
    expect(await textsOf(keelson, "Kit garden")).toHaveLength(2);
    expect(await textsOf(keelson, "What did Pat say?")).toEqual(["The garden needs water."]);
    expect([
      await best("What does my bicycle need?"),
      await best("What did you say a bicycle needs?"),
    ]).toEqual(["m3", "m2"]);
  });

  it("finds an answer by the words of its question, in its own conversation only", async () => {
    const { keelson } = await storeOf(engine, [
      ["Which database did you pick?", { session: "a" }],
      ["Lunch is at noon.", { session: "b" }],
      ["Postgres, in the end.", { session: "a" }],
    ]);

    expect(await textsOf(keelson, "which database was picked")).toEqual([
      "Postgres, in the end.",
      "Which database did you pick?",
    ]);
  });

  it("favours a date that the query names, in the user's zone, and never filters by it", async () => {
    const { keelson, best } = await storeOf(engine, [
      ["The deploy failed.", { time: "2026-03-16T12:00:00Z" }],
      ["The deploy failed.", { time: "2026-03-17T12:00:00Z" }],
      ["The deploy failed.", { time: "2026-03-18T02:00:00Z" }],
    ]);
    const now = "2026-03-18T03:00:00Z";

    expect(await best("which deploy failed yesterday?", { now, timeZone: "UTC" })).toBe("m1");
    expect(
      await best("which deploy failed yesterday?", { now, timeZone: "America/Los_Angeles" }),
    ).toBe("m0");
    expect(await textsOf(keelson, "deploy in 1999", { now })).toHaveLength(3);
    expect(
      await textsOf(keelson, "What did we work on yesterday?", { now, timeZone: "UTC" }),
    ).toHaveLength(1);
    expect(
      await textsOf(keelson, "deploy", {
        since: "2026-03-17",
        until: "2026-03-17",
        timeZone: "America/Los_Angeles",
      }),
    ).toHaveLength(2);
    expect(
      await textsOf(keelson, "what happened on 16 March?", { now, timeZone: "UTC" }),
    ).toHaveLength(1);
  });

  it("takes a word that is nowhere for a slip, and says so", async () => {
    const { keelson } = await storeOf(engine, [
      "We bought a Kubernetes license.",
      "The house is red.",
    ]);

    for (const query of ["kuberntes", "kubernetse", "lisense license", "who buys things"]) {
      expect(await textsOf(keelson, query)).toEqual(["We bought a Kubernetes license."]);
    }
    expect((await keelson.recall({ query: "kuberntes" })).trace.corrected).toEqual({
      kuberntes: "kubernet",
    });
    expect(await textsOf(keelson, "horse mouse")).toEqual([]);
  });

  it("tells identifiers apart, and puts an exact one first", async () => {
    const texts = [
      "Use C here.",
      "Use C++ here.",
      "Use C# here.",
      "Edit src/b.ts, a ts file in src.",
      "Edit lib/a.ts.",
      "Someone should edit the long file src/a.ts soon.",
      "Call getUserName first.",
      "Set max_size.",
    ];
    const { best } = await storeOf(engine, texts);
    const queries = [
      "C",
      "C++",
      "c#",
      "src/b.ts",
      "what is in lib/a.ts?",
      "edit src/a.ts",
      "user name",
      "max size",
    ];

    for (const [n, query] of queries.entries()) expect(await best(query), query).toBe(`m${n}`);
  });

  it("finds an exact phrase among many that have its words, and no other ticket than the one asked for", async () => {
    const others = Array.from({ length: 150 }, (_, n) => `Train ${n} release, PROJ-${n}.`);
    const { keelson, best } = await storeOf(engine, [
      "Much later on, we all talked about the release train again.",
      ...others,
    ]);

    expect(await best('"release train"')).toBe("m0");
    expect(await textsOf(keelson, "PROJ-999")).toEqual([]);
  });

  it("reads a query the same whether or not closed entries have its words or its speaker", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    const reader = await keyed({ profile: "read-only" });
    await keelson.remember({ text: "Carson runs the shop." });
    const read = async () => {
      const { terms, unmatched, corrected } = (
        await reader.recall({ query: "Carlson Zorblax shop" })
      ).trace;
      return { terms, unmatched, corrected };
    };
    const before = await read();
    await keelson.messagesAdd({
      conversation: "c",
      sensitivity: "secret",
      messages: [{ role: "user", name: "Zorblax", content: "Carlson goes." }],
    });

    expect(before).toMatchObject({ corrected: { carlson: "carson" }, unmatched: ["zorblax"] });
    expect(await read()).toEqual(before);
  });

  it("says that nothing bears on what was never stored, where only common words match", async () => {
    const { keelson } = await storeOf(engine, [
      ["My name is Kit, and I like to make things.", { name: "Kit" }],
      "เรียนภาษาไทยทุกวัน",
      "来週は東京に行きます",
    ]);

    for (const query of [
      "What is my cat's name?",
      "Does Kit like opera?",
      "โรงพยาบาลอยู่ที่ไหน",
      "大阪の天気",
      "?!",
      "",
    ]) {
      expect(await keelson.recall({ query }), query).toMatchObject({
        results: [],
        note: expect.stringContaining("Nothing stored"),
      });
    }
    expect((await keelson.recall({ query: "Kit's opera" })).trace.unmatched).toEqual(["opera"]);
    expect(await textsOf(keelson, "What is my name?")).toHaveLength(1);
  });

  it("takes any string as a query", async () => {
    const { keelson } = await storeOf(engine, ["Some text."]);
    const piece = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom(
        '"',
        "*",
        " OR ",
        "\ud800",
        "\0",
        "31 Feb ",
        "99999 years ago",
        "a.b",
        "_",
        "c++",
        "'",
        "%",
        "\\",
      ),
    );

    for (const pieces of fc.sample(fc.array(piece), { seed: 1, numRuns: 150 })) {
      expect((await keelson.recall({ query: pieces.join("") })).trace.stages).not.toEqual([]);
    }
  });

  it("applies each filter before the limit", async () => {
    const { keelson } = await storeOf(
      engine,
      Array.from({ length: 900 }, () => ["Plan plan.", { time: "2026-05-01T00:00:00Z" }]),
    );
    const long = (word) => `A long and wordy ${word} remark that only mentions the plan once.`;
    const { id } = await keelson.remember({ text: long("expired"), validFrom: "2026-05-01" });
    await keelson.manage({ action: "expire", ids: [id] });
    await keelson.remember({
      text: long("early"),
      validFrom: "2020-01-01",
      type: "lesson",
      people: ["Kit Lee"],
    });
    await keelson.remember({ text: long("late"), validFrom: "2026-06-01", sensitivity: "public" });

    for (const [filter, word] of [
      [{ status: "stale" }, "expired"],
      [{ until: "2021-01-01" }, "early"],
      [{ type: "lesson" }, "early"],
      [{ person: "lee" }, "early"],
      [{ since: "2026-05-20" }, "late"],
      [{ sensitivity: "public" }, "late"],
    ]) {
      expect(await textsOf(keelson, "plan", { ...filter, limit: 1 })).toEqual([long(word)]);
    }
  });

  it("keeps each stage's candidates and scores, for whoever asked", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    const [one, other] = [await keyed({}), await keyed({})];
    const { id } = await keelson.remember({ text: "Owls hoot." });
    const { trace, results } = await one.recall({ query: "owls" });

    expect((await one.trace({ id: trace.id })).stages).toMatchObject([
      { stage: "full_text", candidates: [{ id, text: "Owls hoot.", score: expect.any(Number) }] },
      { stage: "ranking", candidates: [{ id, score: results[0].score }] },
      { stage: "vectors", status: "skipped" },
    ]);
    await expect(other.trace({ id: trace.id })).rejects.toMatchObject({ code: "record_not_found" });
  });
});
