import fc from "fast-check";
import { expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { openStores } from "../support/stores.ts";
import { createDriver } from "./driver.ts";
import { createModel } from "./model.ts";

const numRuns = Number(process.env.KEELSON_TEST_RUNS ?? 15);

// Few values of each, so that operations collide.
const sometimes = (arbitrary, rarity = 1) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: rarity }, { arbitrary, weight: 1 });
const stream = fc.constantFrom("s", "t");
const identity = fc.constantFrom("i", "j", "k", "l");
const id = fc.constantFrom("a", "b", "c");
const event = fc.record({
  stream,
  payload: fc.constantFrom("plain", "NUL \0 日本"),
  time: fc.integer({ min: 1, max: 2 }),
  identity: sometimes(identity),
  cause: sometimes(identity, 3),
  cite: sometimes(id, 4),
});

const kind = (weight, name, fields = {}) => ({
  weight,
  arbitrary: fc.tuple(fc.constant(name), fc.record(fields)),
});
const operation = fc.oneof(
  kind(10, "append", {
    batch: fc.array(event, { minLength: 1, maxLength: 3 }),
    expected: sometimes(fc.nat(3), 3),
  }),
  kind(1, "eraseStream", { stream }),
  kind(3, "query", {
    stream: sometimes(stream),
    since: sometimes(fc.nat(3)),
    descendantsOf: sometimes(identity),
    order: fc.constantFrom("oldest", "newest"),
  }),
  kind(2, "follow"),
  kind(5, "put", { id, text: fc.constantFrom("x", "y"), parent: sometimes(id, 2) }),
  kind(5, "setStatus", { id, status: fc.constantFrom("draft", "live", "retired", "retired") }),
  kind(1, "eraseArtifact", { id }),
  kind(2, "collect"),
);
const FINALLY = [["query", { order: "oldest" }], ["follow"], ["listArtifacts"], ["verify"]];

it("gives the model's answers on both databases to the same random operations", async () => {
  const answers = [];
  const agrees = fc.asyncProperty(
    fc.array(operation, { minLength: 40, maxLength: 60 }),
    async (operations) => {
      const model = createModel();
      const stores = await Promise.all(contractEngines.map((engine) => openStores(engine)));
      try {
        for (const [name, fields] of [...operations, ...FINALLY]) {
          const expected = model[name](fields);
          answers.push(`${name} ${JSON.stringify(expected)}`);
          for (const [index, driver] of stores.map(createDriver).entries()) {
            const actual = await driver[name](fields).catch(
              (error) => error.code ?? Promise.reject(error),
            );
            expect(actual, `${name} on ${contractEngines[index].name}`).toEqual(expected);
          }
        }
      } finally {
        for (const { database } of stores) await database.close();
      }
    },
  );
  await fc.assert(agrees, { numRuns });

  // A run that never reached these would have shown little.
  const rare = [
    "duplicate",
    "event_conflict",
    "cause_not_found",
    "version_mismatch",
    "unchanged",
    "change_refused",
    'collect ["',
  ];
  for (const answer of rare) expect(answers.join("\n")).toContain(answer);
}, 600_000);
