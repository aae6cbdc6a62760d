import fc from "fast-check";
import { expect, it } from "vitest";
import { findObjection } from "./verify.js";

const amounts = fc
  .tuple(fc.constantFrom("", "-", "$", "-€"), fc.nat(9999), fc.constantFrom("", ".50", ",000"))
  .map((parts) => parts.join(""));
const things = fc.constantFrom("The refund", "The balance of Ana", "Invoice A7");
const recordOf = (text) => [
  { id: "a", by: "memory", origin: "user", sensitivity: "internal", text },
];

it("passes a record's own sentence, and not its denial", () => {
  fc.assert(
    fc.property(things, amounts, (thing, amount) => {
      const cited = recordOf(`Lunch is at noon. ${thing} is ${amount}.`);

      expect(findObjection(`${thing} is ${amount}.`, cited)).toBeUndefined();
      expect(findObjection(`${thing} is not ${amount}.`, cited)).toMatch(/denies/);
    }),
  );
});

it("rejects a claim with another amount than its record's", () => {
  const bare = (amount) => amount.replace(/[$€]/, "");
  fc.assert(
    fc.property(things, amounts, amounts, (thing, stated, claimed) => {
      fc.pre(bare(stated) !== bare(claimed));

      expect(
        findObjection(`${thing} is ${claimed}.`, recordOf(`${thing} is ${stated}.`)),
      ).toBeDefined();
    }),
  );
});
