import fc from "fast-check";
import { expect, it } from "vitest";

import { buildCursorSchema, toCursor } from "./cursor.js";

it("reads back a position, and only as one of its own length", () => {
  fc.assert(
    fc.property(fc.array(fc.maxSafeInteger(), { minLength: 1, maxLength: 3 }), (position) => {
      expect(buildCursorSchema(position.length).parse(toCursor(...position))).toEqual(position);
      expect(buildCursorSchema(position.length + 1).safeParse(toCursor(...position)).success).toBe(
        false,
      );
    }),
  );
});
