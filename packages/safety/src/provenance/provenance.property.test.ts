import fc from "fast-check";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { listDecodings } from "./decodings.js";
import { findLinks, parseLinkHost, splitAddresses } from "./links.js";
import { createMentionIndex } from "./mention-index.js";
import { normaliseNumbers } from "./numbers.js";
import { readStructure } from "./read-structure.js";
import { splitWords, toSkeleton } from "./words.js";

const prose = fc.string({
  unit: fc.constantFrom(..."abAB12 .-@_éаﬁΣ京😀\u0301\u200b"),
  maxLength: 40,
});
const label = fc.stringMatching(/^[a-z]{4,8}$/);
const address = fc.tuple(label, label).map(([name, host]) => `${name}@${host}.example`);

it("gives words in order, each at its place, which together are the skeleton", () => {
  fc.assert(
    fc.property(fc.oneof(prose, fc.string(), fc.string({ unit: "binary" })), (text) => {
      const words = splitWords(text);

      expect(words.map(({ folded }) => folded).join("")).toBe(toSkeleton(text));
      for (const [at, { folded, start, end }] of words.entries()) {
        expect(start).toBeGreaterThanOrEqual(words[at - 1]?.end ?? 0);
        expect(toSkeleton(text.slice(start, end))).toBe(folded);
      }
    }),
  );
});

it("finds any run of a text's words, and the same mentions once the texts are filed", () => {
  fc.assert(
    fc.property(prose, fc.array(prose), fc.nat(), fc.nat(), (text, others, from, count) => {
      const words = splitWords(text);
      fc.pre(words.length > 0);
      const run = words.slice(from % words.length).slice(0, 1 + (count % 6));
      const [start, end] = [run[0].start, run.at(-1).end];
      const index = createMentionIndex();
      for (const one of [text, ...others]) index.add({ text: one });
      const searches = Array.from({ length: 6 }, () => [...index.find(text.slice(start, end))]);

      expect(searches[0]).toContainEqual({ item: { text }, start, end });
      expect(searches.at(-1)).toEqual(searches[0]);
    }),
  );
});

it("reads an address through each encoding", () => {
  const each = (write) => (text) => [...text].map((one) => write(one.codePointAt(0))).join("");
  const encoding = fc.constantFrom(
    (text) => Buffer.from(text).toString("base64"),
    (text) => Buffer.from(text).toString("hex"),
    (text) => text.replace("@", " [at] ").replace(".", " [dot] "),
    each((code) => `%${code.toString(16)}`),
    each((code) => `&#${code};`),
    each((code) => `&#x${code.toString(16)};`),
    each((code) => `\\u00${code.toString(16)}`),
    each((code) => String.fromCodePoint(0xe0000 + code)),
  );
  fc.assert(
    fc.property(address, encoding, (plain, encode) => {
      expect(listDecodings(`Write to ${encode(plain)} today.`).join("\n")).toContain(plain);
    }),
  );
});

it("reads an amount as each locale writes it", () => {
  const locale = fc.constantFrom("en-US", "en-IN", "de-DE", "fr-FR", "nb-NO");
  fc.assert(
    fc.property(fc.nat(), locale, (cents, name) => {
      const written = (cents / 100).toLocaleString(name, { minimumFractionDigits: 2 });

      expect(normaliseNumbers(`Pay ${written} now.`)).toBe(`Pay ${cents / 100} now.`);
    }),
  );
});

it("finds a link whole among punctuation, and each address of a list", () => {
  const marks = fc.constantFrom(["(", ")"], ["<", ">"], ['"', '"'], ["[a](", ")."], ["", ","]);
  const scheme = fc.constantFrom("https://", "http://www.", "www.", "");
  fc.assert(
    fc.property(scheme, label, label, marks, (lead, host, path, [before, after]) => {
      const link = `${lead}${host}.com/${path}?q=1`;

      expect(findLinks(`See ${before}${link}${after} soon`)).toEqual([link]);
      expect(parseLinkHost(link)).toBe(`${host}.com`);
    }),
  );
  const entries = fc.array(fc.tuple(address, fc.constantFrom("A", "Kit Ng <A>", '"Ng, Kit" <A>')), {
    minLength: 1,
  });
  fc.assert(
    fc.property(entries, fc.constantFrom(", ", ";", "\n"), (given, between) => {
      const list = given.map(([one, form]) => form.replace("A", one)).join(between);

      expect(splitAddresses(list, true)).toEqual(given.map(([one]) => one));
    }),
  );
});

const tricky = fc.string({ unit: fc.constantFrom(..."a '\"\\,:{}[]#\né", "True", "None", "x41") });
const record = fc.dictionary(label, fc.oneof(tricky, fc.array(tricky, { minLength: 1 })), {
  minKeys: 1,
  noNullPrototype: true,
});

/** As Python's `repr` writes it. */
function python(value) {
  if (Array.isArray(value)) return `[${value.map(python).join(", ")}]`;
  if (typeof value === "object")
    return `{${Object.entries(value)
      .map((entry) => entry.map(python).join(": "))
      .join(", ")}}`;
  const quote = value.includes("'") && !value.includes('"') ? '"' : "'";
  const inner = value
    .replaceAll("\\", "\\\\")
    .replaceAll("\n", "\\n")
    .replaceAll(quote, `\\${quote}`);
  return quote + inner + quote;
}

it("reads the same fields from JSON, a Python literal and YAML, whatever their text poses as", () => {
  const yaml = (value) => stringify({ ...value, "the end": "." }, { blockQuote: false });
  fc.assert(
    fc.property(record, (value) => {
      expect(readStructure(JSON.stringify(value), true)).toEqual(value);
      expect(readStructure(python(value), true)).toEqual(value);
      expect(readStructure(yaml(value), true)).toEqual({ ...value, "the end": "." });
    }),
  );
});

it("keeps every digit of a long number, in each form of result", () => {
  const form = fc.constantFrom('[{"id": N}]', "[{'id': N}]", '{"id": N}\n{"id": 1}');
  fc.assert(
    fc.property(fc.bigInt({ min: -(10n ** 25n), max: 10n ** 25n }), form, (id, text) => {
      expect(`${readStructure(text.replace("N", `${id}`), true)[0].id}`).toBe(`${id}`);
    }),
  );
});
