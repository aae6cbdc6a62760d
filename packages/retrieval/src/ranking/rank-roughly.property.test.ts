import fc from "fast-check";
import { expect, it } from "vitest";
import { planQuery } from "../query/plan-query.js";
import { isOutranked, rankRoughly } from "./rank-roughly.js";

const NOW = Date.UTC(2026, 0, 10, 12);
const statistics = {
  readTotals: async () => ({ entries: 100, terms: 5000 }),
  readFrequencies: async (tokens) => new Map(tokens.map((token) => [token, 5])),
};
const candidate = fc.record({
  weight: fc.integer({ min: 1, max: 12 }),
  entry: fc.record({
    time: fc.constantFrom(0, NOW - 86_400_000),
    term_count: fc.constantFrom(1, 50, 400),
    manner: fc.nat(7),
    role: fc.constantFrom("user", "assistant"),
    speaker: fc.constantFrom(null, "ana"),
    position: fc.constantFrom(null, 1),
  }),
});

it("calls a weight outranked only if no entry with it would be among the best", async () => {
  const plans = await Promise.all(
    ["my parcel", "when did Ana write", "the parcel yesterday"].map((query) =>
      planQuery(
        statistics,
        { project: "p", query, now: NOW },
        { isAdmitted: async () => query.includes("Ana"), readSamples: async () => [] },
      ),
    ),
  );
  let outranked = 0;
  const candidates = fc.array(candidate, { minLength: 4, maxLength: 12 });
  fc.assert(
    fc.property(fc.constantFrom(...plans), candidates, (plan, drawn) => {
      const all = drawn.map(({ weight, entry }, at) => ({ weight, entry: { ...entry, seq: -at } }));
      const [further, ...known] = all;
      if (!isOutranked(plan, further.weight, known, 2)) return;
      outranked += 1;
      const best = rankRoughly(plan, all).slice(0, 2);
      expect(best.map(({ seq }) => seq)).not.toContain(further.entry.seq);
    }),
    { numRuns: 1000 },
  );
  expect(outranked).toBeGreaterThan(0);
});
