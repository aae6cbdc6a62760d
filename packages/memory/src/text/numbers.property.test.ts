import fc from "fast-check";
import { expect, it } from "vitest";
import { convertNumbersToDigits } from "./numbers.js";

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES = [
  [1e9, "billion"],
  [1e6, "million"],
  [1e3, "thousand"],
  [100, "hundred"],
];

function spelt(number, style) {
  if (number < 20) return SMALL[number];
  if (number < 100)
    return TENS[Math.floor(number / 10)] + (number % 10 ? style.joint + SMALL[number % 10] : "");
  const [size, name] = SCALES.find(([size]) => number >= size);
  const rest = number % size;
  return `${spelt(Math.floor(number / size), style)} ${name}${rest ? `${rest < 100 ? style.and : " "}${spelt(rest, style)}` : ""}`;
}

const numbers = fc.oneof(fc.nat(1200), fc.integer({ min: 0, max: 999_999_999_999 }));
const styles = fc.record({ joint: fc.constantFrom(" ", "-"), and: fc.constantFrom(" ", " and ") });

it("reads back any number, whether it is spelt out or has its thousands marked", () => {
  fc.assert(
    fc.property(numbers, styles, (number, style) => {
      for (const written of [
        spelt(number, style),
        spelt(number, style).toUpperCase(),
        number.toLocaleString("en-US"),
      ])
        expect(convertNumbersToDigits(`Keep ${written} copies.`)).toBe(`Keep ${number} copies.`);
    }),
  );
});

it("leaves a number's word alone inside another word, a name or a path", () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...SMALL),
      fc.constantFrom("x#", "#x", "phase-#", "src/#", "#_id"),
      (word, form) => {
        expect(convertNumbersToDigits(form.replace("#", word))).toBe(form.replace("#", word));
      },
    ),
  );
});
