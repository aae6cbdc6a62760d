const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{Script_Extensions=${script}}`)
  .join("");
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
/** Accents and vowel points, which people leave out as often as not. */
const OPTIONAL_MARKS =
  /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}е])\p{M}+|[\u00ad\u0640\u200c\u200d]/gu;
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ß: "ss",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  æ: "ae",
  œ: "oe",
  ς: "σ",
};

/** Unicode's classes take a short command a tenth of its time to compile, so ASCII has patterns of its own. */
export const isAscii = (text: string) => !/[\u0080-\uffff]/.test(text);

/**
 * Splits a text into words without case or accents, and does not stem them. A script with no spaces
 * gives pairs of characters.
 */
export function splitWords(text: string): string[] {
  if (isAscii(text)) return text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const folded = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(OPTIONAL_MARKS, "")
    .replace(/[ßøłđıæœς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize("NFC");
  return (folded.match(WORD) ?? []).flatMap((word) =>
    word.split(UNSPACED_RUN).flatMap((run, index) => (index % 2 ? toBigrams(run) : run || [])),
  );
}

/** Overlapping pairs of characters. One Han character or Hangul syllable can be a word by itself. */
function toBigrams(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  return characters.flatMap((character, at) => {
    const standsAlone =
      /\p{sc=Han}/u.test(character) || (at === 0 && /\p{sc=Hangul}/u.test(character));
    const next = characters[at + 1];
    return [...(standsAlone ? [character] : []), ...(next ? [character + next] : [])];
  });
}

export const isUnspaced = (word: string) => !isAscii(word) && UNSPACED_RUN.test(word);
