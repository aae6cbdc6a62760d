import { guessLanguage, type LanguageGuess } from "../languages/guess-language.js";
import type { Language } from "../languages/languages.js";
import { listWordForms } from "../languages/word-forms.js";
import type { QueryWord } from "./parse-query.js";

/** What a project's entries show of a term. */
export interface TermEvidence {
  /** Counts the entries that have each term. A term that none has is left out. */
  countEntries(terms: readonly string[]): Promise<Map<string, number>>;
  /** Reads the term strings of a few entries that have one of the terms, and that the caller may see. */
  readSamples(terms: readonly string[]): Promise<string[]>;
}

/** How many of a query's words are looked up in its own language, and how many in all languages. */
const MAX_WORDS = { known: 30, unknown: 4 };
/** Where neither the query nor the entries show a language, only a word this long is taken for a foreign one. */
const MIN_UNPROVEN = 6;

/**
 * Finds the other forms of a query's words that the project has, with the number of entries for each. A word whose
 * language the query does not show is tried in all of them, but never against English entries.
 */
export async function findForms(
  { countEntries, readSamples }: TermEvidence,
  words: readonly QueryWord[],
  { languages, isEnglish }: LanguageGuess,
  isStored: (term: string) => boolean,
): Promise<Map<string, Map<string, number>>> {
  const prose = words.flatMap(({ term, written, isLight }) =>
    written && !isLight ? { term, written } : [],
  );
  const taken = new Set(words.map(({ term }) => term));
  const found = new Map<string, Map<string, number>>();
  async function lookUp(
    some: typeof prose,
    list: (word: (typeof prose)[0]) => Promise<readonly string[]>,
  ) {
    const listed = await Promise.all(some.map(list));
    const counts = await countEntries([...new Set(listed.flat())]);
    return some.map((word, at) => {
      const forms = (listed[at] ?? []).filter((form) => counts.has(form) && !taken.has(form));
      for (const form of forms) taken.add(form);
      return { ...word, forms: new Map(forms.map((form) => [form, counts.get(form) ?? 0])) };
    });
  }

  if (languages.length > 0) {
    const some = prose.slice(0, MAX_WORDS.known);
    for (const { term, forms } of await lookUp(some, (one) =>
      listWordForms(one.written, languages),
    ))
      if (forms.size > 0) found.set(term, forms);
  }
  const isUndecided = languages.length === 0 && !isEnglish;
  const rest = prose.filter(({ term }) => isUndecided || !(isStored(term) || found.has(term)));
  const guessed = await lookUp(rest.slice(0, MAX_WORDS.unknown), ({ term, written }) =>
    listWordForms(written, [], !isEnglish && !isStored(term)),
  );
  for (const { term, written, forms } of guessed) {
    for (const form of forms.keys()) {
      const guesses = (await readSamples([form])).map(guessLanguage);
      const mayBeForeign =
        guesses.length > 0 &&
        !guesses.some((guess) => guess.isEnglish) &&
        Math.max(written.length, form.length) >= MIN_UNPROVEN + Number(isEnglish);
      if (!mayBeForeign && guesses.every((guess) => guess.languages.length === 0))
        forms.delete(form);
    }
    if (forms.size > 0) found.set(term, forms);
  }
  return found;
}

/** Takes a query that is too short to show its language to be in that of the entries with its words. */
export async function inferLanguages(
  { readSamples }: TermEvidence,
  termsByPreference: readonly (readonly string[])[],
): Promise<Language[]> {
  for (const terms of termsByPreference) {
    const guesses = terms.length > 0 ? (await readSamples(terms)).map(guessLanguage) : [];
    if (guesses.some(({ isEnglish }) => isEnglish)) return [];
    if (guesses.length > 0) return [...new Set(guesses.flatMap(({ languages }) => languages))];
  }
  return [];
}
