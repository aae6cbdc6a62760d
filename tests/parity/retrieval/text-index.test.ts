import { FULL_GRANT } from "@keelson/core-contracts";
import { migrate } from "@keelson/database";
import { createTextIndex } from "@keelson/retrieval";
import fc from "fast-check";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";

const COMMON = {
  version: null,
  start: 0,
  end: 1,
  project: "p",
  origin: "user",
  sensitivity: "internal",
  time: 0,
};

/** Each entry is `id: text`, or `id: [text, fields]`. */
async function indexOf(engine, entries, options = {}) {
  const database = await engine.open();
  const index = createTextIndex(options);
  await migrate(database, [index.part]);
  const rows = Object.entries(entries).map(([id, given]) => {
    const [text, fields] = [given].flat();
    return { ...COMMON, id, text, ...fields };
  });
  await database.transaction((tx) => index.add(tx, rows));

  const search = (query, fields = {}, scope = FULL_GRANT) =>
    index.search(database, scope, { query, project: "p", limit: 10, now: 0, ...fields });
  const ids = async (...args) => (await search(...args)).hits.map(({ id }) => id);
  return { database, index, search, ids };
}

describe.each(contractEngines)("the text index on $name", (engine) => {
  it("ranks a rare word above a common one, whatever its inflection", async () => {
    const { ids } = await indexOf(engine, {
      common: "The service restarted.",
      rare: "We deployed it.",
      both: "Deploying the service takes long.",
      filler: "A service for services.",
      unrelated: "Lunch is at noon.",
    });

    expect(await ids("Which service deploys?")).toEqual(["both", "rare", "filler", "common"]);
  });

  it.each([
    ["cafe", "Meet at the Café."],
    ["東京", "来週は東京に行きます"],
    ["москва", "Офис: Москва"],
    ["ภาษา", "เรียนภาษาไทย"],
    ["हिन्दी", "मुझे हिन्दी आती है"],
    ["猫", "うちの猫は三歳です"],
    ["회의", "내일 회의가 있습니다"],
    ["كتاب", "هذا كِتَاب جديد"],
    ["strasse", "In der Straße."],
    ["машина", "Я купил машину."],
    ["مدرسة", "في المدرسة"],
    ["3f9a2c7", "Fixed in 3f9a2c7d11e0."],
    ["C++", "使用C++17开发"],
    ["Ask Will", "Will decides."],
    ["🎉", "Shipped 🎉"],
    ["who are you", "Who are you?"],
    ['"C++" AND (don\'t* NEAR {x}, \\ \0 \ud800', "I write C++ daily."],
    ["x".repeat(9000), "x".repeat(9000)],
  ])("takes query number %# as plain words", async (query, text) => {
    const { ids } = await indexOf(engine, { wanted: text, other: "Nothing alike." });

    expect(await ids(query)).toEqual(["wanted"]);
    expect(await ids("?!")).toEqual([]);
  });

  it("applies project, sensitivity and end user before the budget and the limit", async () => {
    const { ids, search } = await indexOf(
      engine,
      {
        foreign: ["plan plan", { project: "q", time: 9 }],
        secret: ["plan plan", { sensitivity: "secret", time: 9 }],
        customer: ["plan plan", { endUser: "u1", time: 9 }],
        shared: "the plan for next year",
      },
      { postingBudget: 1 },
    );
    const scope = { projects: "all", sensitivity: "internal" };

    expect(await ids("plan", { limit: 1 }, scope)).toEqual(["shared"]);
    expect(await ids("plan", { limit: 1, endUser: "u2" }, scope)).toEqual(["shared"]);
    expect(await ids("plan", { limit: 1, endUser: "u1" }, scope)).toEqual(["customer"]);
    expect(await ids("plan", {}, { ...scope, projects: ["q"] })).toEqual([]);
    expect((await search("plan", {}, scope)).trace.stages.map(({ count }) => count)).toEqual([
      1, 1,
    ]);
  });

  it("reads the rarest terms first, and says which it could not read in full", async () => {
    const filler = Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((n) => [`f${n}`, ["status report", { time: n }]]),
    );
    const { search } = await indexOf(
      engine,
      { ...filler, old: "zebra status" },
      { postingBudget: 3 },
    );
    const { hits, trace } = await search("zebra status", { limit: 2 });

    expect(hits.map(({ id }) => id)).toEqual(["old", "f6"]);
    expect(trace.stages[0].note).toContain("statu");
  });

  it("scores as though a removed entry had never been there", async () => {
    const kept = { a: "red fox", b: "red red panda" };
    const { database, index, search } = await indexOf(engine, { ...kept, gone: "red herring" });
    expect(
      await database.transaction((tx) => index.part.erase(tx, { ids: ["gone", "unknown"] })),
    ).toEqual(["gone"]);

    expect(await search("red herring")).toEqual(
      await (await indexOf(engine, kept)).search("red herring"),
    );
  });

  // Few restricted entries are subtracted from the project. With many, the readable ones are listed.
  describe.each([12, 1100])("with %i entries that the caller may not read", (count) => {
    const scope = { projects: "all", sensitivity: "internal", domains: ["work"] };
    const customer = { endUser: "u1", hidden: { facet: "unshared", except: ["mine"] } };
    const shared = {
      plain: ["red fox parcel", { facets: ["note"] }],
      long: "red red panda in a walnut tree",
      work: ["red tape", { domain: "work", facets: ["note"] }],
      headed: ["", { context: "red" }],
    };
    const own = {
      own: ["walnut fox", { endUser: "u1" }],
      excepted: ["red parcel", { facets: ["unshared", "mine", "note"] }],
    };
    const above = [
      { sensitivity: "secret" },
      { domain: "health" },
      { endUser: "u2" },
      { endUser: "u1", sensitivity: "secret" },
    ];

    it.each([
      ["a customer", customer, { ...shared, ...own }, [...above, { facets: ["unshared", "note"] }]],
      ["an agent", {}, shared, above],
    ])("answers %s as though they were not there", async (_, who, readable, labels) => {
      const kept = Array.from({ length: count }, (_, at) => [
        `kept${at}`,
        ["red parcle walnoot fox", { facets: ["note"], ...labels[at % labels.length] }],
      ]);
      const options = { postingBudget: 5 };
      const alone = await indexOf(engine, readable, options);
      const among = await indexOf(engine, { ...Object.fromEntries(kept), ...readable }, options);

      for (const query of ["red fox", "walnut fox tape", "parcle", "walnot red"]) {
        for (const filter of [who, { ...who, facets: [["note"]] }]) {
          const asked = [query, { ...filter, countsVisibleOnly: true }, scope];
          expect(await among.search(...asked)).toEqual(await alone.search(query, filter, scope));
        }
      }
      expect(await among.search("red fox", who, scope)).not.toEqual(
        await alone.search("red fox", who, scope),
      );
    });
  });

  it("lists the shared entries for a customer only once, until one of them changes", async () => {
    const repeat = (name, entry) =>
      Array.from({ length: 1100 }, (_, at) => [`${name}${at}`, entry]);
    const shared = Object.fromEntries(repeat("shared", "red fox"));
    const others = Object.fromEntries(repeat("other", ["red panda", { endUser: "u2" }]));
    const [alone, among] = [
      await indexOf(engine, shared),
      await indexOf(engine, { ...others, ...shared }),
    ];
    let largest = 0;
    const measuring = {
      transformQuery: ({ node }) => node,
      async transformResult({ result }) {
        largest = Math.max(
          largest,
          ...result.rows.map(({ sizes }) => sizes?.split(",").length ?? 0),
        );
        return result;
      },
    };
    const tables = among.database.tables().withPlugin(measuring);
    const reader = { dialect: among.database.dialect, tables: () => tables };
    const request = { query: "red panda", project: "p", limit: 3, endUser: "u1" };

    /** Makes the same change in both indexes, and returns the most entries that the next search lists at once. */
    async function listAfter(ids, entries) {
      for (const { database, index } of [alone, among])
        await database.transaction((tx) => index.replace(tx, ids, entries));
      largest = 0;
      expect(
        await among.index.search(reader, FULL_GRANT, { ...request, countsVisibleOnly: true }),
      ).toEqual(await alone.index.search(alone.database, FULL_GRANT, request));
      return largest;
    }
    const panda = { ...COMMON, id: "panda", text: "panda" };

    expect(await listAfter([], [])).toBe(1100);
    expect(await listAfter([], [{ ...panda, id: "own", endUser: "u1" }])).toBe(1);
    expect(await listAfter([], [panda])).toBe(1101);
    expect(await listAfter(["own"], [])).toBe(0);
    expect(await listAfter(["panda"], [])).toBe(1100);
    expect(await listAfter([], [{ ...panda, text: "", context: "panda" }])).toBe(1101);
  });

  it("ranks entries whose numbers have passed 32 bits", async () => {
    const { database, index, ids } = await indexOf(engine, { old: "red fox" });
    const skip =
      database.dialect.name === "sqlite"
        ? sql`update sqlite_sequence set seq = 4294967296 where name = 'search_entries'`
        : sql`alter table search_entries alter column seq restart with 4294967297`;
    await database.transaction(async (tx) => {
      await skip.execute(tx.tables());
      await index.add(tx, [{ ...COMMON, id: "new", text: "red panda" }]);
    });

    expect(await ids("red fox")).toEqual(["old", "new"]);
    expect(await ids("red panda")).toEqual(["new", "old"]);
  });
});

it("gives the same hits, scores and traces on both databases for a seeded corpus", async () => {
  const word = fc
    .integer({ min: 1, max: 60 })
    .map((n) => ["w", "É", "語"][n % 3] + Math.floor(60 / n));
  const sentence = fc.array(word, { minLength: 1, maxLength: 12 }).map((words) => words.join(" "));
  const texts = fc.sample(sentence, { seed: 2, numRuns: 400 });
  const entries = Object.fromEntries(texts.map((text, n) => [`E_${n}`, [text, { time: n % 9 }]]));
  const [one, other] = await Promise.all(
    contractEngines.map((engine) => indexOf(engine, entries, { postingBudget: 120 })),
  );

  for (const query of fc.sample(sentence, { seed: 3, numRuns: 40 })) {
    const found = await one.search(query);
    expect(found.hits.length).toBeGreaterThan(0);
    expect(await other.search(query)).toEqual(found);
  }
});
