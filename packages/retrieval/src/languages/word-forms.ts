import { stem } from "../analysis/analyse.js";
import { splitWords } from "../analysis/words.js";
import { splitList } from "./guess-language.js";
import { LANGUAGES, type Language } from "./languages.js";

/*
 * The index stems every word as English, so what it stores never depends on a guess at a language.
 * A word of another language is found by listing the terms that its other forms are stored as.
 */

/** A shorter stem begins too many unrelated words. */
const MIN_STEM = { known: 3, unknown: 4 };
const MAX_WORD = 40;

/** One prompt is searched for several times, and a word's forms in every language are hundreds of terms to stem. */
const recent = new Map<string, readonly string[]>();
const MAX_RECENT = 200;

/**
 * Lists the terms of a word's other forms, as "rechnungen" for "Rechnung". With no `languages` it tries them all, and
 * takes the word for a noun unless `isThorough`.
 */
export async function listWordForms(
  written: string,
  languages: readonly Language[],
  isThorough = languages.length > 0,
): Promise<readonly string[]> {
  const key = `${languages.map((one) => LANGUAGES.indexOf(one))} ${isThorough} ${written}`;
  const forms = recent.get(key) ?? (await buildWordForms(written, languages, isThorough));
  if (recent.size === MAX_RECENT) recent.clear();
  if (written.length <= MAX_WORD) recent.set(key, forms);
  return forms;
}

async function buildWordForms(
  written: string,
  languages: readonly Language[],
  isThorough: boolean,
): Promise<string[]> {
  const least = languages.length > 0 ? MIN_STEM.known : MIN_STEM.unknown;
  if (written.length < least || written.length > MAX_WORD) return [];
  const word = written.normalize("NFC").toLowerCase();
  const isCyrillic = (text: string) => /[а-я]/.test(text);
  const forms = new Set<string>();
  for (const language of languages.length > 0 ? languages : LANGUAGES) {
    const { nounEndings, otherEndings, respellings = [] } = language;
    if (isCyrillic(word) !== isCyrillic(nounEndings)) continue;
    const root = splitWords((await language.loadStemmer()).stemmer(word)).join("");
    const roots = [root, ...respellings.map(([from, to]) => root.replace(from, to))];
    const endings = ["", ...splitList(`${nounEndings} ${isThorough ? otherEndings : ""}`)];
    for (const one of new Set(roots))
      if (one.length >= least) for (const ending of endings) forms.add(one + ending);
  }
  const terms = new Set([...forms].map(stem));
  terms.delete(stem(splitWords(word).join("")));
  return [...terms];
}
