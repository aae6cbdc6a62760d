import fc from "fast-check";
import { expect, it } from "vitest";

import { MAX_NESTING, nestsTooDeep, parseJsonObject, quoteInexactNumbers } from "./text.js";

const lookalike = fc.string({
  unit: fc.constantFrom(...'"\\[]{} ,', "12345678901234567890", "1e999"),
});
const depthOf = (value) =>
  typeof value === "object" && value !== null
    ? 1 + Math.max(0, ...Object.values(value).map(depthOf))
    : 0;

it("counts the nesting of values, and never the brackets inside strings", () => {
  const depth = fc.integer({ min: MAX_NESTING - 4, max: MAX_NESTING + 1 });
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3 }), lookalike, depth, (inner, text, levels) => {
      let value = inner;
      for (let level = 0; level < levels; level += 1)
        value = level % 2 ? [text, value] : { [text]: value };
      expect(nestsTooDeep(JSON.stringify(value))).toBe(depthOf(value) > MAX_NESTING);
    }),
  );
});

it("quotes exactly the whole numbers that a float cannot hold", () => {
  const whole = fc.oneof(fc.bigInt(), fc.bigInt(2n ** 53n - 3n, 2n ** 53n + 3n));
  const fraction = fc.double({ min: -1, max: 1, noNaN: true }).map((one) => one + 0);
  fc.assert(
    fc.property(fc.array(fc.oneof(whole, lookalike, fraction)), (items) => {
      const json = `[${items.map((item) => (typeof item === "bigint" ? item : JSON.stringify(item)))}]`;
      const exact = (item) => (Number.isSafeInteger(Number(item)) ? Number(item) : `${item}`);
      expect(JSON.parse(quoteInexactNumbers(json))).toEqual(
        items.map((item) => (typeof item === "bigint" ? exact(item) : item)),
      );
    }),
  );
});

it("gets through a long string that never ends", () => {
  const cut = `{"id":12345678901234567890,"text":"${'\\"'.repeat(900_000)}`;
  expect(quoteInexactNumbers(cut).slice(0, 30)).toBe('{"id":"12345678901234567890","');
});

it("reads an object from JSON, and nothing from any other value", () => {
  fc.assert(
    fc.property(fc.json(), (json) => {
      expect(parseJsonObject(`\ufeff${json}\n`)).toEqual(
        json.startsWith("{") ? JSON.parse(json) : undefined,
      );
    }),
  );
});
