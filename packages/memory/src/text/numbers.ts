const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
  fifteen sixteen seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES: Readonly<Record<string, number>> = { billion: 1e9, million: 1e6, thousand: 1e3 };

const toAlternation = (words: readonly string[]) => `(?:${words.join("|")})\\b`;
const BELOW_100 = `(?:${toAlternation(TENS)}(?:[ -]${toAlternation(SMALL.slice(1, 10))})?|${toAlternation(SMALL)})`;
const BELOW_1000 = `(?:(?:${BELOW_100}|a) hundred\\b(?:(?: and)? ${BELOW_100})?|${BELOW_100})`;
const SCALED = `(?:${BELOW_1000}|a|\\d{1,3}) ${toAlternation(Object.keys(SCALES))}`;
/** Not inside a name or a path, such as `phase-two`. */
const NUMBER = new RegExp(
  `(?<![\\p{L}\\p{N}./@_-])(?:${SCALED}(?:,? ${SCALED}){0,2}(?:(?: and)? ${BELOW_1000})?|${BELOW_1000})(?![\\p{L}/@_])`,
  "giu",
);
const GROUPED = /(?<![\d.,])\d{1,3}(?:,\d{3})+(?!\d)/g;

/** The text with each English number in plain digits, so that two ways of writing one compare equal. */
export const convertNumbersToDigits = (text: string) =>
  text
    .replace(GROUPED, (digits) => digits.replaceAll(",", ""))
    .replace(NUMBER, (words) => `${parseNumberWords(words)}`);

function parseNumberWords(words: string): number {
  let [total, group] = [0, 0];
  for (const word of words.toLowerCase().split(/[ ,-]+/)) {
    const scale = SCALES[word];
    if (scale) [total, group] = [total + group * scale, 0];
    else if (word === "hundred") group *= 100;
    else if (TENS.includes(word)) group += 20 + 10 * TENS.indexOf(word);
    else if (SMALL.includes(word)) group += SMALL.indexOf(word);
    else if (word !== "and") group += word === "a" ? 1 : Number(word);
  }
  return total + group;
}
