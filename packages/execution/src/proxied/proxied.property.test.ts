import { OWNER } from "@keelson/core-contracts";
import fc from "fast-check";
import { expect, it } from "vitest";
import { saidIn } from "./history.js";
import { createNamer } from "./turn-ids.js";
import { unambiguous } from "./unambiguous.js";

const textOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces) });

it("never takes marked text for the user's, whatever tags it has in it", () => {
  const inside = textOf("x", " ", "<external>", "</external>", "</", "external>");
  fc.assert(
    fc.property(textOf("a", "<"), inside, textOf("b", ">"), (before, marked, after) => {
      const text = `${before}<external>${marked}</external>${after}`;
      const parts = saidIn({ kind: "user", text }, { caller: OWNER }, createNamer("key", "run"));

      expect(parts.map((part) => part.text).join("")).toBe(text);
      expect(parts.filter(({ origin }) => origin === "user").map((part) => part.text)).toEqual(
        [before, after].filter(Boolean),
      );
    }),
  );
});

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

      expect(unambiguous({ id: "1", name: "tool", arguments: given }).arguments).toBe(
        isPlain ? given : JSON.stringify(JSON.parse(given)),
      );
    }),
  );
});
