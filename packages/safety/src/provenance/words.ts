/** Scripts that put no space between words, or before their particles. Each of their characters counts as one. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
export const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

const WORD = new RegExp(
  String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,1000}`,
  "gu",
);
const NOT_ASCII = /[^\0-\x7f]/;
const NOT_ASCII_LETTER = new RegExp(String.raw`[^\0-\x7f](?<=[${UNSPACED}\p{L}\p{N}\p{M}])`, "u");

/** Arrows, dashes and the like only part words, as ASCII's punctuation does. */
const needsFolding = (text: string) => NOT_ASCII.test(text) && NOT_ASCII_LETTER.test(text);

/** Cyrillic and Greek letters, and below each the Latin one that it passes for. */
const LOOKALIKES = "авеһіјкмнорѕстухԁԛԝαβεζηικμνορτυχ";
const LATIN_ONES = "abehijkmhopsctyxdqwabezhikmvoptux";

export interface FoldedWord {
  readonly folded: string;
  readonly start: number;
  readonly end: number;
}

/** Splits a text into runs of letters and digits, folding case, accents and lookalike letters. */
export function splitWords(text: string): FoldedWord[] {
  const words: FoldedWord[] = [];
  const pattern = needsFolding(text) ? WORD : /[a-z\d]+/gi;
  for (const { 0: word, index: start } of text.matchAll(pattern)) {
    const folded = fold(word);
    if (folded) words.push({ folded, start, end: start + word.length });
  }
  return words;
}

/** The folded words alone, which are quicker to find than their places. */
export function listFoldedWords(text: string): string[] {
  if (!needsFolding(text)) return text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return text.includes("\n")
    ? text.split("\n").flatMap(listFoldedWords)
    : splitWords(text).map(({ folded }) => folded);
}

/** The words of a name such as `sendMail` or `send_mail`. */
export const splitIdentifier = (name: string) =>
  splitWords(name.replace(/(?<=[a-z])(?=[A-Z])/g, " ")).map(({ folded }) => folded);

/** A text's skeleton is its folded words joined together, so spacing and punctuation never change it. */
export function toSkeleton(text: string): string {
  if (!needsFolding(text)) return text.toLowerCase().replace(/[^a-z\d]+/g, "");
  // Folding is slow, and most lines of a long text need none.
  const parts = text.includes("\n")
    ? text.split("\n").map(toSkeleton)
    : splitWords(text).map(({ folded }) => folded);
  return parts.join("");
}

/** Lists the words that this one could be an English inflection of: "cancelling" gives "cancel", among others. */
export function listBaseForms(word: string): string[] {
  const stem = word.replace(/(?<=...)(?:ations?|ing|ed|es|s|ments?|ions?|ers?)$/, "");
  return stem === word ? [word] : [word, stem, `${stem}e`, stem.replace(/(.)\1$/, "$1")];
}

function fold(word: string): string {
  if (!NOT_ASCII.test(word)) return word.toLowerCase();
  return word
    .normalize("NFKD")
    .toLowerCase()
    .replace(INVISIBLE, "")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/[\u0370-\u052f]/g, (letter) => LATIN_ONES[LOOKALIKES.indexOf(letter)] ?? letter);
}
