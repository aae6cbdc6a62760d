import fc from "fast-check";
import { expect, it } from "vitest";

import { parseQuery } from "../query/parse-query.js";
import { analyse, splitPieces } from "./analyse.js";
import { countOccurrences, createTermWriter, hasPhrase, listDistinctTerms } from "./term-string.js";
import { splitWords } from "./words.js";

const unit = fc.oneof(
  fc.constantFrom(
    " ",
    " ",
    ". ",
    "?",
    "\n",
    "|",
    "_",
    ".",
    "C++",
    "F#",
    "getUserName",
    "Cafés",
    "went",
    "東京",
    "ไทย",
    "книгами",
    "الكتاب",
    "a1b2c3d4e5",
    "🙂",
    "\u00ad",
    "\ud800",
    "x".repeat(70),
  ),
  fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
);
const text = fc.string({ unit, maxLength: 12 });
const termsIn = (spaced) => new Set(spaced.split(" ").filter(Boolean));

it("gives short terms with nothing in them that the index would cut at", () => {
  fc.assert(
    fc.property(text, (said) => {
      expect(analyse(said).filter((term) => !/^[^\s"|?.\p{Cs}\0]{1,64}$/u.test(term))).toEqual([]);
    }),
  );
});

it("reads two texts side by side as it reads each alone", () => {
  fc.assert(
    fc.property(text, text, (first, second) => {
      expect(analyse(`${first} ${second}`)).toEqual([...analyse(first), ...analyse(second)]);
    }),
  );
});

it("reads a text the same whether its accents are composed or not", () => {
  const accented = fc.string({ unit: fc.constantFrom(..."éñüÅçёйά한글がパ ab") });
  fc.assert(
    fc.property(accented, (said) => {
      expect(analyse(said.normalize("NFD"))).toEqual(analyse(said));
    }),
  );
});

it("writes an entry the same whatever came before, and can take back exactly its postings", () => {
  const used = createTermWriter();
  fc.assert(
    fc.property(text, text, (said, context) => {
      const written = used(said, context);
      expect(written).toEqual(createTermWriter()(said, context));
      expect(written.length).toBe(analyse(said).length);
      expect(termsIn(listDistinctTerms(written.terms))).toEqual(termsIn(written.postings));
    }),
  );
});

it("finds in an entry every term of a query that has the same words", () => {
  const write = createTermWriter();
  fc.assert(
    fc.property(text, (said) => {
      const { terms, postings } = write(said);
      for (const { term } of parseQuery(said).words) {
        const { stated, asked } = countOccurrences(terms, term);
        expect([termsIn(postings).has(term), hasPhrase(terms, [term]), stated + asked > 0]).toEqual(
          [true, true, true],
        );
      }
    }),
  );
});

it("splits ASCII text alike, whether or not other characters follow it", () => {
  const unit = fc.constantFrom(..."aZ09._+#?!* -\n", "C++", "a.b.c.d.e");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => {
      expect(splitPieces(`${text} é`)).toEqual([...splitPieces(text), "é"]);
      expect(splitWords(`${text} é`)).toEqual([...splitWords(text), "e"]);
    }),
  );
});
