import { cutText, slicePage } from "@keelson/core-contracts";
import fc from "fast-check";
import { expect, it } from "vitest";
import { extractResultTexts } from "./result-texts.js";

const text = fc.string({ unit: fc.constantFrom(..."aé😀𠀀") });
const length = fc.integer({ min: 1, max: 12 });

it("pages a text into whole characters that add up to it", () => {
  fc.assert(
    fc.property(text, length, (whole, size) => {
      const pages = [];
      for (let offset = 0; offset !== undefined; ) {
        const { page, next } = slicePage(whole, offset, size);
        pages.push(page);
        offset = next;
      }

      expect(pages.join("")).toBe(whole);
      expect(pages.filter((page) => !page.isWellFormed() || page.length > size + 1)).toEqual([]);
    }),
  );
});

it("cuts a text to as many whole characters as fit", () => {
  fc.assert(
    fc.property(text, length, (whole, size) => {
      const starts = [...whole].map((_, at, all) => all.slice(0, at + 1).join(""));

      expect(cutText(whole, size)).toBe(starts.findLast((one) => one.length <= size) ?? "");
    }),
  );
});

it("gives texts for any result, with every text part among them", () => {
  const type = fc.constantFrom("text", "image", "resource", "resource_link");
  const odd = fc.record(
    {
      type,
      text: fc.jsonValue(),
      resource: fc.record({ blob: fc.jsonValue(), mimeType: fc.jsonValue() }),
    },
    { requiredKeys: ["type"] },
  );
  fc.assert(
    fc.property(
      text,
      fc.array(odd, { maxLength: 3 }),
      fc.jsonValue(),
      (said, others, structuredContent) => {
        const texts = extractResultTexts({
          content: [{ type: "text", text: said }, ...others],
          structuredContent,
        });

        expect(texts[0]).toBe(said);
        expect(
          [...texts, ...extractResultTexts(structuredContent)].filter(
            (one) => typeof one !== "string",
          ),
        ).toEqual([]);
      },
    ),
  );
});
