/* A made-up corpus with the word frequencies of real text, the same for each run. */

const SYLLABLES = [..."bdfgklmnprstvz"].flatMap((consonant) =>
  [..."aiou"].map((vowel) => consonant + vowel),
);
const VOCABULARY = 200_000;
/** The most frequent words of real text are its stop words, which a query leaves out. */
const STOP_WORDS = 60;

/** Numbers from 0 to 1, by mulberry32. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function wordOf(rank) {
  const base = SYLLABLES.length;
  return rank === 0 ? "" : SYLLABLES[rank % base] + wordOf(Math.floor(rank / base));
}

/** By Zipf's law: a word is as frequent as the inverse of its rank. */
const rankOf = (random) => Math.floor(VOCABULARY ** random());

function ranksOf(index) {
  const random = seeded(index + 1);
  return Array.from({ length: 30 + Math.floor(random() * 60) }, () => rankOf(random));
}

export const textOf = (index) => ranksOf(index).map(wordOf).join(" ");

export const messageOf = (index) => ({
  id: `m${index}`,
  session: `s${Math.floor(index / 20)}`,
  role: index % 2 ? "assistant" : "user",
  time: new Date(Date.UTC(2025, 0) + index * 1000).toISOString(),
  content: textOf(index),
});

/** Each is five words of one of the first `size` texts. */
export function questionsFor(size, count) {
  const random = seeded(7);
  return Array.from({ length: count }, () => {
    const index = Math.floor(random() * size);
    const ranks = ranksOf(index).filter((rank) => rank > STOP_WORDS);
    return { query: ranks.slice(0, 5).map(wordOf).join(" "), wanted: `m${index}` };
  });
}
