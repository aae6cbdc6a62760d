/** Each unambiguous way to write a number, and how to rewrite it as a program would pass it on. */
const WRITINGS: readonly [RegExp, (written: string) => string][] = [
  // 1,200.50 and India's 1,20,000.
  [
    /(?<![\w.,])[1-9]\d{0,2}(?:,\d\d){0,5}(?:,\d{3}){1,5}(?:\.\d{1,9})?(?![.,]?\w)/g,
    (written) => trimZeros(written.replaceAll(",", "")),
  ],
  // 1.200,50 and 12,50.
  [
    /(?<![\w.,])(?:[1-9]\d{0,2}(?:[. \u00a0\u202f]\d{3}){1,5}|\d{1,9}),\d\d(?![.,]?\w)/g,
    (written) => trimZeros(written.replace(/[^\d,]/g, "").replace(",", ".")),
  ],
  [
    /(?<![\w.,]|\d )[1-9]\d{0,2}(?:[ \u00a0\u202f]\d{3}){1,5}(?![.,]?\w| \d)/g,
    (written) => written.replace(/\D/g, ""),
  ],
  [/(?<![\w.,])\d{1,15}\.\d{0,9}0(?![.,]?\w)/g, (written) => trimZeros(written)],
  // 50USD, and a list such as 7,8,9.
  [/(?<![\w.,])\d{1,15}(?:\.\d{1,9})?(?=[A-Z]{3}\b|kr\b)/g, (written) => `${trimZeros(written)} `],
  [/(?<![\w.,])\d{1,9}(?:,\d{1,9}){2,100}(?![.,]?\w)/g, (written) => written.replaceAll(",", ", ")],
];

const trimZeros = (number: string) =>
  number.includes(".") ? number.replace(/\.?0*$/, "") : number;

export const normaliseNumbers = (text: string) =>
  /\d/.test(text)
    ? WRITINGS.reduce((some, [pattern, rewrite]) => some.replace(pattern, rewrite), text)
    : text;
