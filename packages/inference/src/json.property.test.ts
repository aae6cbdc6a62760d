import fc from "fast-check";
import { expect, it } from "vitest";

import { readJson, writeJson } from "./json.js";

const long = fc.bigInt().filter((number) => !Number.isSafeInteger(Number(number)));
const name = fc.oneof(fc.string(), fc.constantFrom("__proto__", "isLosslessNumber", "toJSON"));

it("writes back every digit and every field that it read", () => {
  fc.assert(
    fc.property(long, fc.dictionary(name, fc.jsonValue({ maxDepth: 2 })), (id, rest) => {
      const json = `{"id":${id},"rest":${JSON.stringify(rest)}}`;
      expect(readJson(json).id).toBe(id);
      expect(writeJson(readJson(json))).toBe(json);
    }),
  );
});

it("reads nothing from what nests too deep to be written again", () => {
  expect(readJson(`{"a":${"[".repeat(50_000)}${"]".repeat(50_000)}}`)).toBeUndefined();
});
