import fc from "fast-check";
import { expect, it } from "vitest";
import { detectLayout, readRecords } from "./read-records.js";

const values = fc.oneof(
  fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }),
  fc.constantFrom("\ud800", "a\u2028\n", "\ufeffa\n\ufeff"),
);
const records = fc.array(fc.dictionary(fc.string({ maxLength: 3 }), values, { maxKeys: 3 }), {
  minLength: 1,
  maxLength: 4,
});
const layouts = fc.constantFrom(
  (all) => all.map((one) => JSON.stringify(one)).join("\r\n\n"),
  (all) => all.map((one) => `{\n${JSON.stringify(one, null, 1).slice(1)}`).join("\n"),
  (all) => JSON.stringify(all),
  (all) => `\ufeff \n${JSON.stringify(all, null, 2)}\n`,
);
const sizes = fc.integer({ min: 1, max: 40 });

async function read(text, size) {
  const bytes = Buffer.from(text);
  async function* pieces() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  const file = { path: "file", open: async () => pieces() };
  const layout = await detectLayout(file);
  const found = [];
  for await (const { value } of readRecords(file, layout ?? "lines")) found.push(value);
  return JSON.stringify({ layout, found });
}

it("reads back the records of each layout, however the bytes arrive", async () => {
  await fc.assert(
    fc.asyncProperty(records, layouts, sizes, async (all, write, size) => {
      expect(JSON.parse(await read(write(all), size)).found).toEqual(
        JSON.parse(JSON.stringify(all)),
      );
    }),
  );
});

it("treats a damaged file alike however the bytes arrive, and fails only with a line's number", async () => {
  const damage = fc.constantFrom("", "x", '"', "{", "]", ",", "\n", "\\");
  const refusal = ({ code, message }) => {
    expect([code, message]).toEqual(["invalid_input", expect.stringMatching(/^file:\d+/)]);
    return "refused";
  };
  await fc.assert(
    fc.asyncProperty(
      records,
      layouts,
      sizes,
      fc.nat(),
      damage,
      async (all, write, size, at, put) => {
        const whole = [...write(all)];
        const text = whole.toSpliced(at % whole.length, 1, put).join("");

        expect(await read(text, size).catch(refusal)).toBe(await read(text, 1e6).catch(refusal));
      },
    ),
  );
});
