import { openMemory } from "@keelson/memory";
import { conceptEmbedder } from "@keelson/test-support";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { canRace, contractEngines } from "../support/engines.ts";
import { openKeelson, redact, textsOf } from "../support/keelson.ts";

const BEAGLE = "The beagle is called Biscuit.";
const vectorStage = async (keelson, query) =>
  (await keelson.recall({ query })).trace.stages.find(({ stage }) => stage === "vectors");
const vectorCount = async ({ stores }) =>
  (await sql`select count(*) as n from search_vectors`.execute(stores.database.tables())).rows[0].n;

describe.each(contractEngines)("hybrid search on $name", (engine) => {
  async function open(texts, config = {}) {
    const embedder = conceptEmbedder();
    const { keelson, keyed } = await openKeelson(engine, { embedder, ...config });
    const ids = [];
    for (const text of texts) ids.push((await keelson.remember({ text })).id);
    await keelson.embed();
    return { keelson, keyed, embedder, ids };
  }

  it("finds by meaning, keeps an exact match on top, and pads with nothing unrelated", async () => {
    const { keelson } = await open([
      BEAGLE,
      "Soup is for lunch.",
      "An error, a fault and a crash.",
      "E4711 came up at lunch, over soup.",
    ]);

    expect(await textsOf(keelson, "Which pets are there?")).toEqual([BEAGLE]);
    expect((await textsOf(keelson, "error fault E4711"))[0]).toBe(
      "E4711 came up at lunch, over soup.",
    );
    expect(await textsOf(keelson, "opera")).toEqual([]);
  });

  it("applies the scope before the limit, among more near vectors than it would read", async () => {
    const { keelson, keyed } = await open(["A cat, at lunch."]);
    const messages = Array.from({ length: 700 }, (_, n) => ({
      role: "user",
      content: `Dog ${n}.`,
    }));
    await keelson.messagesAdd({ conversation: "c", messages, sensitivity: "secret" });
    await keelson.embed();

    expect(await textsOf(await keyed({}), "pets")).toEqual(["A cat, at lunch."]);
  });

  it("loses no write while the embedder is down, says so, and catches up by itself", async () => {
    const { keelson, embedder } = await open([], { background: true, onError: () => {} });
    embedder.failure = "It is down.";
    await keelson.remember({ text: BEAGLE });

    expect(await textsOf(keelson, "biscuit")).toEqual([BEAGLE]);
    expect(await vectorStage(keelson, "biscuit")).toEqual({
      stage: "vectors",
      status: "skipped",
      note: "It is down.",
    });
    embedder.failure = undefined;
    await expect.poll(() => textsOf(keelson, "pets"), { timeout: 30_000 }).toEqual([BEAGLE]);
  });

  it.runIf(canRace(engine))(
    "compares no vectors across models or sizes, and replaces them on reindex",
    async () => {
      const place = await engine.place();
      const using = async (embedder) =>
        (await openKeelson({ open: () => engine.connect(place) }, { embedder })).keelson;
      await (await using(undefined)).remember({ text: BEAGLE });

      for (const embedder of [
        conceptEmbedder("a"),
        conceptEmbedder("b"),
        conceptEmbedder("b", 2100),
      ]) {
        const keelson = await using(embedder);
        expect(await vectorStage(keelson, "pets")).toMatchObject({
          status: "skipped",
          note: expect.stringContaining("reindex"),
        });
        expect(await textsOf(keelson, "biscuit")).toEqual([BEAGLE]);
        await keelson.reindex();
        expect([await textsOf(keelson, "pets"), await vectorCount(keelson)]).toEqual([[BEAGLE], 1]);
      }
    },
  );

  it("embeds a text once through revisions and rebuilds, and erases its vectors with it", async () => {
    const { keelson, embedder, ids } = await open([BEAGLE, "The cat is Mo.", "A dog barks."]);
    await keelson.correct({ id: ids[0], action: "edit", metadata: { a: 1 } });
    await keelson.reindex();
    expect(embedder.seen.filter((text) => text === BEAGLE)).toHaveLength(1);

    await redact(keelson, { ids: [ids[0]] });
    await redact(keelson, { text: "cat" });
    await keelson.manage({ action: "forget", ids: [ids[2]] });
    expect([await vectorCount(keelson), await textsOf(keelson, "pets")]).toEqual([0, []]);
  });

  it("stores no vector for a text that was redacted while it was being embedded", async () => {
    const { keelson, embedder } = await open([]);
    const { id } = await keelson.remember({ text: BEAGLE });
    const { embed } = embedder;
    embedder.embed = async (texts) => {
      if (texts.includes(BEAGLE)) await redact(keelson, { ids: [id] });
      return embed(texts);
    };

    await keelson.embed();
    expect(await vectorCount(keelson)).toBe(0);
  });

  it("embeds the rest when the provider will not take one text", async () => {
    const { keelson, embedder } = await open([]);
    for (const text of ["Refused.", BEAGLE, "Soup."]) await keelson.remember({ text });
    const { embed } = embedder;
    embedder.embed = (texts) =>
      texts.includes("Refused.") ? Promise.reject({ code: "model_input_refused" }) : embed(texts);

    expect(await keelson.embed()).toEqual({ embedded: 3, waiting: 0, refused: 1 });
    expect(await textsOf(keelson, "pets")).toEqual([BEAGLE]);
  });

  it("adds a cross-encoder's ranking, and does without one that fails", async () => {
    let isUp = true;
    const reranker = {
      name: "r",
      score: async (_, texts) =>
        isUp ? texts.map((text) => text.length) : Promise.reject(new Error("Down.")),
    };
    const texts = ["Owls hoot by day.", "Owls hoot at night, mostly."];
    const { keelson } = await open(texts, {
      reranker,
      embedder: undefined,
      now: () => Date.UTC(2026, 0, 2),
    });

    expect(await textsOf(keelson, "hoot owls")).toEqual(texts.toReversed());
    isUp = false;
    expect(await keelson.recall({ query: "hoot owls" })).toMatchObject({
      results: texts.map((text) => ({ text })),
      trace: {
        stages: expect.arrayContaining([
          { stage: "cross_encoder", status: "skipped", note: "Down." },
        ]),
      },
    });
  });

  it("serves embedded memory too", async () => {
    const memory = await openMemory(await engine.open(), { embedder: conceptEmbedder() });
    await memory.add(BEAGLE, { endUser: "u1" });

    expect(await memory.search("pets", { endUser: "u1" })).toMatchObject([{ text: BEAGLE }]);
    expect(await memory.search("pets", { endUser: "u2" })).toEqual([]);
  });
});
