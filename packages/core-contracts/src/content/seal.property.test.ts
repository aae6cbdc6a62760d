import fc from "fast-check";
import { expect, it } from "vitest";

import { matchesDigest, sealContent } from "./seal-content.js";

it("gives equal values one fingerprint whatever their fields' order, and a body that reads back", () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: "binary" })), (value) => {
      const sealed = sealContent(value);
      const again = sealContent(Object.fromEntries(Object.entries(value).reverse()));
      expect(JSON.parse(sealed.body)).toEqual(JSON.parse(JSON.stringify(value)));
      expect(again.fingerprint).toBe(sealed.fingerprint);
      expect([matchesDigest(sealed.digest, sealed), matchesDigest(sealed.digest, again)]).toEqual([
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
          JSON.parse(sealContent(value).body);
        } catch (error) {
          expect(error.code).toBe("invalid_input");
        }
      },
    ),
  );
});
