import { analyse, stem } from "../analysis/analyse.js";
import type { RankingSignal } from "../ranking/signals.js";
import { WEIGHTS } from "../ranking/weights.js";
import { createTokeniser, toSpeakerToken } from "../storage/postings.js";
import type { IndexTotals } from "../storage/statistics.js";
import type { TimePeriod } from "./calendar-phrases.js";
import { listCorrections } from "./misspellings.js";
import { type ParsedQuery, parseQuery, type QueryWord } from "./parse-query.js";
import { readPeriods } from "./periods.js";

/** The counts that a query is weighed by. A token that no counted entry has is left out. */
export interface Statistics {
  readTotals(): Promise<IndexTotals>;
  readFrequencies(tokens: readonly string[]): Promise<Map<string, number>>;
}

export interface PlannedTerm extends Pick<QueryWord, "term" | "word"> {
  /** How many of the counted entries have the term. */
  readonly entries: number;
  /** The term's inverse document frequency, reduced for a light word or a guessed correction. */
  readonly weight: number;
  /** The term says what the query is about, so it is not a light word, a date or a speaker. */
  readonly isKeyTerm: boolean;
  readonly isGuess: boolean;
}

/** A parsed query, with the statistics of its terms in one project. */
export interface QueryPlan extends Omit<ParsedQuery, "words"> {
  /** The terms that the project has, rarest first. */
  readonly terms: readonly PlannedTerm[];
  /** Every word that says what the query is about, whether or not the project has it. */
  readonly keyWords: readonly QueryWord[];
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
  isAdmitted: (token: string) => Promise<boolean>,
): Promise<QueryPlan> {
  const uses = (signal: RankingSignal) => !ignoring.includes(signal);
  const { words, ...wording } = parseQuery(query);
  const periods = uses("dates") ? (await readPeriods(query, { now, timeZone })).periods : [];
  const dateTerms = periods.flatMap(({ text }) => analyse(text));

  const toToken = createTokeniser(project);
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
  const planTerm = (word: QueryWord, term: string, entries = 0): PlannedTerm => {
    const rarity = Math.log(1 + Math.max(totals.entries - entries + 0.5, 0.5) / (entries + 0.5));
    const isGuess = term !== word.term;
    const weight = rarity * weighWord(word) * (isGuess ? WEIGHTS.guess : 1);
    return {
      term,
      word: word.word,
      entries,
      weight,
      isGuess,
      isKeyTerm: weighWord(word) === 1,
    };
  };

  const keyWords = words.filter((word) => weighWord(word) === 1);
  const terms = words.map((word) => planTerm(word, word.term, counts.get(toToken(word.term))));
  const unknown = uses("typos") ? keyWords.filter(({ term }) => !counts.has(toToken(term))) : [];
  for (const word of unknown.slice(0, MAX_CORRECTED)) {
    const guesses = [...new Set(listCorrections(word.word).map(stem))].filter(
      (term) => term.length > 3 && !terms.some((one) => one.term === term),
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
    keyWords,
    speakers,
    periods,
    totals,
    uses,
  };
}
