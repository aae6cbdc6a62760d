import fc from "fast-check";
import { expect, it } from "vitest";
import { normaliseArguments } from "./normalise-arguments.js";

const textOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces) });

it("rewrites a call's arguments only if they give a name twice, and keeps what they mean", () => {
  const entry = fc.tuple(
    fc.constantFrom("a", "b", '":', "\\", "__proto__"),
    textOf('"', ":", "\\", " ", "a"),
  );
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 4 }), (entries) => {
      const pairs = entries.map((pair) => pair.map((text) => JSON.stringify(text)).join(" : "));
      const given = `{"in": [{${pairs.join(", ")}}]}`;
      const isPlain = new Set(entries.map(([name]) => name)).size === entries.length;

      expect(normaliseArguments({ id: "1", name: "tool", arguments: given }).arguments).toBe(
        isPlain ? given : JSON.stringify(JSON.parse(given)),
      );
    }),
  );
});
