const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const KEY_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
/** In a shorter word, a single typo too often gives another real word. */
const MIN_LENGTH = 5;

/**
 * Lists what a word may have been before one typo: a letter dropped, added, swapped with the next,
 * or typed in place of another vowel or a neighbouring key. The first letter is assumed to be
 * right.
 */
export function listCorrections(word: string): string[] {
  if (!/^[a-z]+$/.test(word) || word.length < MIN_LENGTH || word.length > 24) return [];
  return [...word].flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const inserted = LETTERS.map((other) => before + letter + other + after);
    if (at === 0) return inserted;
    const swapped = before + after.slice(0, 1) + letter + after.slice(1);
    if (word.length === MIN_LENGTH) return [...inserted, swapped];
    return [
      ...inserted,
      swapped,
      before + after,
      ...listConfusableLetters(letter).map((other) => before + other + after),
    ];
  });
}

function listConfusableLetters(letter: string): string[] {
  const row = KEY_ROWS.find((keys) => keys.includes(letter)) ?? "";
  const at = row.indexOf(letter);
  return [
    ...row.slice(Math.max(at - 1, 0), at + 2),
    ...("aeiouy".includes(letter) ? "aeiouy" : ""),
  ];
}
