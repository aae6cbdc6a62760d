import { STOP_WORDS } from "../analysis/stop-words.js";
import { isAscii, splitWords } from "../analysis/words.js";
import { LANGUAGES, type Language } from "./languages.js";

/** What a text's stop words show of its language. */
export interface LanguageGuess {
  /** The likeliest languages other than English. Related ones often tie. */
  readonly languages: readonly Language[];
  /** If it is not English and has no `languages` either, the text is too short to tell. */
  readonly isEnglish: boolean;
}

export const splitList = (list = ""): string[] => list.match(/\S+/g) ?? [];

/** English words, names and programmers' abbreviations that are stop words elsewhere, and so prove little. */
const HOMOGRAPHS = new Set(
  splitList(`ad ai al all allo also alt ante are ate aura ban bar bare bin care cat ci cite col com come comment con
    contra cum da dan de del den der des di die dies dig din dir dog door dos dove du el em en end era es
    est et eve ex face fare favor fi fine fins for fort fur go gut ha had ham han hans hat have hay he hem
    her hit hoe hun ide ill im inn ins io ja jo kin la le li lo ma mal man mange mas mast max men met mi mig
    min mind mine mint mit mod most mot multi na ne ned net no non nor num nun ob om op opt os over par para
    pas pe per pic plus pot pour prima pro rad ram rank sale se sea sem ser ses si sig sin sine sit solo son
    soy sub sue sul ta tale te tem ten ti tie tied til till todo todos ton tot tu um un under ut van var
    vars vi via vid vie vil volt want war ya`),
);
const ENOUGH_HOMOGRAPHS = 3;
const MAX_READ = 1500;

/** For each word as it may be typed, the languages in which it is a stop word or a light one. */
let vocabulary: Map<string, Map<Language, "stop" | "light">> | undefined;

function buildVocabulary() {
  const built: NonNullable<typeof vocabulary> = new Map();
  for (const language of LANGUAGES) {
    const keyWords = splitList(language.keyWords);
    const add = (word: string, role: "stop" | "light") => {
      for (const typed of [word, word.normalize("NFD").replace(/(?<=[a-z])[\u0300-\u036f]/g, "")])
        built.set(typed, (built.get(typed) ?? new Map()).set(language, role));
    };
    for (const word of language.stopWords) if (!keyWords.includes(word)) add(word, "stop");
    for (const word of splitList(language.lightWords)) add(word, "light");
  }
  return built;
}

/** Lists the words of prose, in lower case. Code, paths, flags, abbreviations and names inside a sentence are left out. */
function listProseWords(text: string): string[] {
  const prose = text.replace(/`[^`\n]*`/g, " ").normalize("NFC");
  return [...prose.matchAll(/([.!?:\n] {0,2})?([^\s.!?:]+(?:[.:][^\s.!?:]+)*)/g)].flatMap(
    ([, stop, chunk = ""], at) => {
      if (/[/\\_=.:@\d]|^-/.test(chunk)) return [];
      const words = chunk.split(/[-'’"“”„«»¿¡,;()*]+/).filter(Boolean);
      return words.flatMap((word) => {
        const lower = word.toLowerCase();
        const mayBeCapitalised = at === 0 || stop !== undefined || word === "I";
        return word === lower || (mayBeCapitalised && word.slice(1) === lower.slice(1))
          ? lower
          : [];
      });
    },
  );
}

/** It takes two stop words, or one and an accent, to tell a language, and more of them than English has. */
export function guessLanguage(text: string): LanguageGuess {
  const start = text.slice(0, MAX_READ);
  const words = [...new Set(listProseWords(start))];
  const english = words.filter((word) => STOP_WORDS.has(word)).length;
  // Most queries are plainly English, and need not wait for the other languages' lists.
  if (english >= 3 && english > words.length / 2) return { languages: [], isEnglish: true };

  vocabulary ??= buildVocabulary();
  const counts = new Map<Language, number>();
  const proofs = new Map<Language, number>();
  for (const word of words) {
    const isShared = STOP_WORDS.has(word) || /^[a-z]$/.test(word);
    const proof = isShared ? 0 : HOMOGRAPHS.has(word) ? 1 : ENOUGH_HOMOGRAPHS;
    for (const language of vocabulary.get(word)?.keys() ?? []) {
      counts.set(language, (counts.get(language) ?? 0) + 1);
      proofs.set(language, (proofs.get(language) ?? 0) + proof);
    }
  }
  const candidates = [...counts].filter(([one]) => (proofs.get(one) ?? 0) >= ENOUGH_HOMOGRAPHS);
  const most = Math.max(0, ...candidates.map(([, count]) => count));
  if (most <= english || most < (/[à-ž]/.test(start) ? 1 : 2))
    return { languages: [], isEnglish: english > 0 };
  const languages = candidates.flatMap(([language, count]) => (count === most ? language : []));
  return { languages, isEnglish: false };
}

/** Finds a text's stop words and light words in these languages. The keys have no case or accents. */
export function classifyWords(text: string, languages: readonly Language[]) {
  const roles = new Map<string, "stop" | "light">();
  if (languages.length === 0) return roles;
  vocabulary ??= buildVocabulary();
  for (const word of listProseWords(text)) {
    const own = languages.flatMap((language) => vocabulary?.get(word)?.get(language) ?? []);
    const plain = isAscii(word) ? word : splitWords(word).join("");
    if (own.length > 0) roles.set(plain, own.includes("light") ? "light" : "stop");
  }
  return roles;
}
