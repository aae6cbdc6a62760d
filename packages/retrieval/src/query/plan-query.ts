import { analyse, stem } from "../analysis/analyse.js";
import { classifyWords } from "../languages/guess-language.js";
import { LANGUAGES } from "../languages/languages.js";
import type { RankingSignal } from "../ranking/signals.js";
import { WEIGHTS } from "../ranking/weights.js";
import { createTokeniser, toSpeakerToken } from "../storage/postings.js";
import type { IndexTotals } from "../storage/statistics.js";
import type { TimePeriod } from "./calendar-phrases.js";
import { findForms, inferLanguages, type TermEvidence } from "./find-forms.js";
import { listCorrections } from "./misspellings.js";
import { type ParsedQuery, parseQuery, type QueryWord } from "./parse-query.js";
import { readPeriods } from "./periods.js";

/** The counts that a query is weighed by. A token that no counted entry has is left out. */
export interface Statistics {
  readTotals(): Promise<IndexTotals>;
  readFrequencies(tokens: readonly string[]): Promise<Map<string, number>>;
}

/** Looks into the entries that a search may return. */
export interface AdmittedEntries {
  isAdmitted(token: string): Promise<boolean>;
  /** Reads the term strings of a few entries that have one of the tokens. */
  readSamples(tokens: string[]): Promise<string[]>;
}

export interface PlannedTerm extends Pick<QueryWord, "term" | "word"> {
  /** The term, and those of the word's other forms that count as it does. */
  readonly forms: readonly string[];
  /** How many of the counted entries have the term. */
  readonly entries: number;
  /** The term's inverse document frequency, reduced for a light word or a guessed correction. */
  readonly weight: number;
  /** The term says what the query is about, so it is not a light word, a date or a speaker. */
  readonly isKeyTerm: boolean;
  readonly isGuess: boolean;
}

/** A parsed query, with the statistics of its terms in one project. */
export interface QueryPlan extends Omit<ParsedQuery, "words" | "language"> {
  /** The terms that the project has, rarest first. */
  readonly terms: readonly PlannedTerm[];
  /** Every word that says what the query is about, whether or not the project has it. */
  readonly keyWords: readonly PlannedTerm[];
  /** The terms that name someone who speaks in the project. */
  readonly speakers: readonly string[];
  readonly periods: readonly TimePeriod[];
  readonly totals: IndexTotals;
  uses(signal: RankingSignal): boolean;
}

export interface QueryRequest {
  readonly project: string;
  readonly query: string;
  /** The time that words such as "yesterday" count from. By default, the present. */
  readonly now?: number;
  /** An IANA name. By default this machine's. */
  readonly timeZone?: string;
  /** Ranking signals to switch off. */
  readonly ignoring?: readonly RankingSignal[];
}

/** Each candidate carries a bit for each. */
const MAX_TERMS = 30;
const MAX_CORRECTED = 3;
const MAX_CONFIRMED = 10;
const RARE = 50;

export async function planQuery(
  { readTotals, readFrequencies }: Statistics,
  { project, query, now = Date.now(), timeZone, ignoring = [] }: QueryRequest,
  { isAdmitted, readSamples }: AdmittedEntries,
): Promise<QueryPlan> {
  const uses = (signal: RankingSignal) => !ignoring.includes(signal);
  const toToken = createTokeniser(project);
  const evidence: TermEvidence = {
    async countEntries(terms) {
      const found = await readFrequencies(terms.map(toToken));
      return new Map(
        terms.map((term) => [term, found.get(toToken(term)) ?? 0] as const).filter(([, n]) => n),
      );
    },
    readSamples: (terms) => readSamples(terms.map(toToken)),
  };
  const { words, language, ...wording } = uses("word_forms")
    ? await parseInContext(evidence, query)
    : parseQuery(query);
  const periods = uses("dates") ? (await readPeriods(query, { now, timeZone })).periods : [];
  const dateTerms = periods.flatMap(({ text }) => analyse(text));

  const names = uses("speakers")
    ? words.slice(0, 100).map(({ term }) => toSpeakerToken(project, term))
    : [];
  const totals = await readTotals();
  const counts = await readFrequencies([...words.map(({ term }) => toToken(term)), ...names]);
  // The plan must not reveal a speaker or a rare word that occurs only in entries that the caller
  // may not see.
  const spelt = uses("typos")
    ? words.filter(({ word }) => word.length > 4).slice(0, MAX_CONFIRMED)
    : [];
  const rare = spelt
    .map(({ term }) => toToken(term))
    .filter((token) => (counts.get(token) ?? 0) <= RARE);
  for (const token of [...names, ...rare])
    if (counts.has(token) && !(await isAdmitted(token))) counts.delete(token);
  const speakers = words.filter((_, at) => counts.has(names[at] ?? "")).map(({ term }) => term);

  const weighWord = ({ term, isLight }: QueryWord) => {
    if (speakers.includes(term)) return WEIGHTS.speakerAsWord;
    if (dateTerms.includes(term)) return WEIGHTS.dateAsWord;
    return isLight && uses("light_words") ? WEIGHTS.lightWord : 1;
  };
  const keyWords = words.filter((word) => weighWord(word) === 1);
  const otherForms = uses("word_forms")
    ? await findForms(evidence, keyWords, language, (term) => counts.has(toToken(term)))
    : undefined;
  const planTerm = (word: QueryWord, term: string, own = 0): PlannedTerm => {
    const others = [...(otherForms?.get(term) ?? [])];
    const entries = others.reduce((sum, [, count]) => sum + count, own);
    const rarity = Math.log(1 + Math.max(totals.entries - entries + 0.5, 0.5) / (entries + 0.5));
    const isGuess = term !== word.term;
    const weight = rarity * weighWord(word) * (isGuess ? WEIGHTS.guess : 1);
    return {
      term,
      forms: [term, ...others.map(([form]) => form)],
      word: word.word,
      entries,
      weight,
      isGuess,
      isKeyTerm: weighWord(word) === 1,
    };
  };

  const terms = words.map((word) => planTerm(word, word.term, counts.get(toToken(word.term))));
  const unknown = uses("typos")
    ? keyWords.filter(({ term }) => !counts.has(toToken(term)) && !otherForms?.has(term))
    : [];
  for (const word of unknown.slice(0, MAX_CORRECTED)) {
    const guesses = [...new Set(listCorrections(word.word).map(stem))].filter(
      (term) => term.length > 3 && !terms.some(({ forms }) => forms.includes(term)),
    );
    const known = await readFrequencies(guesses.map(toToken));
    const entriesWith = (term: string) => known.get(toToken(term)) ?? 0;
    const [likeliest] = guesses.sort((a, b) => entriesWith(b) - entriesWith(a));
    if (likeliest) terms.push(planTerm(word, likeliest, known.get(toToken(likeliest))));
  }

  const present = terms.filter(({ entries }) => entries > 0).sort((a, b) => a.entries - b.entries);
  return {
    ...wording,
    terms: present.slice(0, MAX_TERMS),
    keyWords: terms.filter(({ isKeyTerm, isGuess }) => isKeyTerm && !isGuess),
    speakers,
    periods,
    totals,
    uses,
  };
}

/** Only the stored entries can tell whether the "die" of a two-word query is German or English. */
async function parseInContext(evidence: TermEvidence, query: string): Promise<ParsedQuery> {
  const parsed = parseQuery(query);
  if (parsed.language.isEnglish || parsed.language.languages.length > 0) return parsed;
  const doubtful = classifyWords(query, LANGUAGES);
  const listTerms = (isDoubtful: boolean) =>
    parsed.words.flatMap(({ word, term }) => (doubtful.has(word) === isDoubtful ? term : []));
  if (doubtful.size === 0 || listTerms(false).length === 0) return parsed;
  const languages = await inferLanguages(evidence, [
    listTerms(false).slice(0, MAX_TERMS),
    listTerms(true),
  ]);
  return parseQuery(query, { languages, isEnglish: false });
}
