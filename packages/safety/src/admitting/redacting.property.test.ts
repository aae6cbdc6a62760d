import { TOKEN } from "@keelson/test-support";
import fc from "fast-check";
import { expect, it } from "vitest";
import { redactValue } from "./redact-value.js";

const filler = fc.string({ unit: fc.constantFrom(..."ab \n\"',()é😀", "\\n") });

it("replaces each credential and nothing around it, and finds none the second time", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(filler, { minLength: 1, maxLength: 4 }), async (pieces) => {
      const { value: text, kinds } = await redactValue(pieces.join(` ${TOKEN} `));

      expect(text).toBe(pieces.join(" [redacted github credential] "));
      expect(kinds).toHaveLength(pieces.length - 1);
      expect((await redactValue(text)).kinds).toEqual([]);
    }),
  );
});

it("finds one wherever it is in a value, in a name too", async () => {
  const layer = fc.oneof(
    fc.constant((inner) => [1, inner]),
    fc.constant((inner) => JSON.stringify(inner)),
    fc.constant((inner) => ({ [JSON.stringify(inner)]: null })),
    fc.constantFrom("a", "token", "url", "__proto__").map((name) => (inner) => ({ [name]: inner })),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(layer, { maxLength: 5 }), async (layers) => {
      const { value } = await redactValue(layers.reduce((inner, wrap) => wrap(inner), TOKEN));

      expect(JSON.stringify(value)).not.toContain(TOKEN.slice(4));
    }),
  );
});
