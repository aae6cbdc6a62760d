import { conceptEmbedder } from "@keelson/test-support";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { engines } from "../support/engines.ts";
import { openKeelson, textsOf } from "../support/keelson.ts";

const TEXTS = ["Our beagle hoots.", "The soup hoots."];
const skipped = ({ trace }) =>
  trace.stages
    .filter(({ status }) => status === "skipped")
    .map(({ note }) => note)
    .join();

/** A model that never answers and ignores its signal, while half a minute passes. */
function hanging() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  return () => {
    vi.advanceTimersByTime(30_000);
    return new Promise(() => {});
  };
}

describe.each(engines)("memory with a faulty model on $name", (engine) => {
  async function open(config) {
    const { keelson } = await openKeelson(engine, config);
    for (const text of TEXTS) await keelson.remember({ text });
    return keelson;
  }

  it.each([
    [
      "too few vectors",
      (vectors) => (vectors.length > 1 ? vectors.slice(1) : vectors),
      "vectors_missing",
    ],
    ["too many", (vectors) => [...vectors, vectors[0]], "vectors_missing"],
    ["no list", () => undefined, "vectors_missing"],
    ["empty ones", (vectors) => vectors.map(() => []), "vectors_missing"],
    ["two sizes", (vectors) => vectors.map((vector, at) => vector.slice(at)), "vectors_invalid"],
    [
      "what are not numbers",
      (vectors) => vectors.map((vector) => vector.map(() => Number.NaN)),
      "vectors_invalid",
    ],
  ])(
    "stores nothing from an embedder that gives %s, and embeds it all later",
    async (_, lie, code) => {
      const honest = conceptEmbedder();
      let change = lie;
      const keelson = await open({
        embedder: { name: "e", embed: async (texts) => change(await honest.embed(texts)) },
      });

      await expect(keelson.embed({})).rejects.toMatchObject({ code });
      expect(await textsOf(keelson, "beagle")).toEqual([TEXTS[0]]);
      change = (vectors) => vectors;
      expect(await keelson.embed({})).toEqual({ embedded: 2, waiting: 0 });
      expect(await textsOf(keelson, "pet")).toEqual([TEXTS[0]]);
    },
  );

  it.each([
    [
      "an embedder that hangs",
      () => ({ embedder: { name: "e", embed: hanging() } }),
      /embedder did not answer in 5 s/,
    ],
    [
      "a reranker that hangs",
      () => ({ reranker: { name: "r", score: hanging() } }),
      /reranker did not answer in 30 s/,
    ],
    [
      "too few scores",
      () => ({ reranker: { name: "r", score: async () => [1] } }),
      /one score for each/,
    ],
    [
      "scores that are not numbers",
      () => ({ reranker: { name: "r", score: async () => [1, Number.NaN] } }),
      /one score for each/,
    ],
  ])("recalls by words despite %s, and says why", async (_, config, note) => {
    const recalled = await (await open(config())).recall({ query: "hoots" });

    expect(recalled.results.map(({ text }) => text).sort()).toEqual(TEXTS);
    expect(skipped(recalled)).toMatch(note);
  });

  it("hands over without the summary of a model that hangs", async () => {
    const keelson = await open({ model: { name: "m", complete: () => new Promise(() => {}) } });
    await keelson.messagesAdd({
      conversation: "c",
      messages: [{ role: "user", content: "Fix the login page." }],
    });

    expect(await keelson.resume({ waitSeconds: 0.05 })).toMatchObject({
      text: expect.stringContaining("Fix the login page."),
      skipped: "The model gave no summary within 0.05 seconds.",
    });
  });

  it.each([
    ["prose", { text: "It is the soup.", cutOff: false }],
    ["another shape", { text: '{"proposals":[{"text":7}]}', cutOff: false }],
    ["half a reply", { text: '{"proposals":[{"text":"The', cutOff: true }],
  ])("answers with a record's own words when a model gives %s", async (_, reply) => {
    const keelson = await open({
      model: { name: "m", complete: async () => ({ ...reply, calls: [] }) },
    });
    const { answer, trace } = await keelson.ask({ question: "Does the soup hoot?" });

    expect(answer).toContain('"The soup hoots."');
    expect(trace).toContainEqual({
      stage: "compose",
      note: expect.stringContaining("no valid reply"),
    });
  });
});
