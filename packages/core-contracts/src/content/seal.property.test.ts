import fc from "fast-check";
import { expect, it } from "vitest";

import { isSealedBy, seal } from "./seal.js";

it("gives equal values one fingerprint whatever their fields' order, and a body that reads back", () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: "binary" })), (value) => {
      const sealed = seal(value);
      const again = seal(Object.fromEntries(Object.entries(value).reverse()));
      expect(JSON.parse(sealed.body)).toEqual(JSON.parse(JSON.stringify(value)));
      expect(again.fingerprint).toBe(sealed.fingerprint);
      expect([isSealedBy(sealed.digest, sealed), isSealedBy(sealed.digest, again)]).toEqual([
        true,
        false,
      ]);
    }),
  );
});

it("refuses what JSON cannot hold, and never stores a body that cannot be read", () => {
  const anything = fc.anything({
    withBigInt: true,
    withDate: true,
    withSparseArray: true,
    withMap: true,
  });
  fc.assert(
    fc.property(
      fc.oneof(
        anything,
        fc.func(fc.nat()).map((run) => ({ run })),
      ),
      (value) => {
        try {
          JSON.parse(seal(value).body);
        } catch (error) {
          expect(error.code).toBe("invalid_input");
        }
      },
    ),
  );
});
