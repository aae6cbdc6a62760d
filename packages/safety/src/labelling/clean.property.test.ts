import fc from "fast-check";
import { expect, it } from "vitest";
import { cleanForStorage } from "./clean.js";

const tag = (name) => fc.mixedCase(fc.constant(name));
const open = fc.constantFrom("a", " ", "\n", "<b>", "é🙂", "> <");
const { hidden } = fc.letrec((tie) => ({
  hidden: fc
    .tuple(
      tag("<private>"),
      fc.array(fc.oneof({ maxDepth: 2 }, open, fc.constant("HIDDEN"), tie("hidden")), {
        maxLength: 4,
      }),
      tag("</private>"),
    )
    .map((parts) => parts.flat().join("")),
}));

it("takes out every private span however it nests, and keeps the rest and each line's number", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(open, hidden)), async (parts) => {
      const kept = parts.map((part) =>
        /^<private/i.test(part) ? part.replace(/[^\n]/g, "") : part,
      );

      expect((await cleanForStorage(parts.join(""))).value).toBe(kept.join(""));
    }),
  );
});
