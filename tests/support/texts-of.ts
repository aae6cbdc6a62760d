import fc from "fast-check";

/** Texts of up to `maxLength` parts. Most are among these pieces, and the rest are a few of any character. */
export const textsOf = (maxLength, pieces) =>
  fc
    .array(
      fc.oneof(
        { arbitrary: fc.constantFrom(...pieces), weight: 5 },
        fc.string({ unit: "grapheme", maxLength: 4 }),
      ),
      { maxLength, size: "max" },
    )
    .map((parts) => parts.join(""));
