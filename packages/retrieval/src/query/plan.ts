import type { Reader } from "@keelson/database";
import { analyse, stem } from "../analysis/analyse.js";
import type { Signal } from "../ranking/signals.js";
import { WEIGHTS } from "../ranking/weights.js";
import { speakerToken, tokeniserFor } from "../storage/postings.js";
import { frequenciesOf, type Totals, totalsOf } from "../storage/statistics.js";
import { correctionsOf } from "./misspellings.js";
import { type Period, periodsIn } from "./periods.js";
import { type QueryWord, readQuery, type Wording } from "./read-query.js";

export interface PlannedTerm extends Pick<QueryWord, "term" | "word"> {
  /** How many of the project's entries have it. */
  readonly entries: number;
  /** Its rarity, less if it is light or a guess. */
  readonly weight: number;
  /** It says what the query is about: it is no light word, date or speaker. */
  readonly isTelling: boolean;
  readonly isGuess: boolean;
}

/** A query, read against one project. */
export interface Plan extends Omit<Wording, "words"> {
  /** The terms that the project has, rarest first. */
  readonly terms: readonly PlannedTerm[];
  /** Every word that says what the query is about, whether or not the project has it. */
  readonly telling: readonly QueryWord[];
  /** The terms that name someone who speaks in the project. */
  readonly speakers: readonly string[];
  readonly periods: readonly Period[];
  readonly totals: Totals;
  uses(signal: Signal): boolean;
}

export interface Asked {
  readonly project: string;
  readonly query: string;
  /** Anchors words such as "yesterday". By default the present. */
  readonly now?: number;
  /** An IANA name. By default this machine's. */
  readonly timeZone?: string;
  /** Signals to do without. */
  readonly ignoring?: readonly Signal[];
}

/** Each candidate carries a bit for each. */
const MAX_TERMS = 30;
const MAX_CORRECTED = 3;
const MAX_CONFIRMED = 10;
const RARE = 50;

export async function planFor(
  reader: Reader,
  { project, query, now = Date.now(), timeZone, ignoring = [] }: Asked,
  isAdmitted: (token: string) => Promise<boolean>,
): Promise<Plan> {
  const uses = (signal: Signal) => !ignoring.includes(signal);
  const { words, ...wording } = readQuery(query);
  const periods = uses("dates") ? await periodsIn(query, now, timeZone) : [];
  const dateTerms = periods.flatMap(({ text }) => analyse(text));

  const toToken = tokeniserFor(project);
  const names = uses("speakers")
    ? words.slice(0, 100).map(({ term }) => speakerToken(project, term))
    : [];
  const totals = await totalsOf(reader, project);
  const counts = await frequenciesOf(reader, [...words.map(({ term }) => toToken(term)), ...names]);
  // How a query is read must not give away a speaker or a rare word that only closed entries have.
  const spelt = uses("typos")
    ? words.filter(({ word }) => word.length > 4).slice(0, MAX_CONFIRMED)
    : [];
  const rare = spelt
    .map(({ term }) => toToken(term))
    .filter((token) => (counts.get(token) ?? 0) <= RARE);
  for (const token of [...names, ...rare])
    if (counts.has(token) && !(await isAdmitted(token))) counts.delete(token);
  const speakers = words.filter((_, at) => counts.has(names[at] ?? "")).map(({ term }) => term);

  const shareOf = ({ term, isLight }: QueryWord) => {
    if (speakers.includes(term)) return WEIGHTS.speakerAsWord;
    if (dateTerms.includes(term)) return WEIGHTS.dateAsWord;
    return isLight && uses("light_words") ? WEIGHTS.lightWord : 1;
  };
  const planned = (word: QueryWord, term: string, entries: number): PlannedTerm => {
    const rarity = Math.log(1 + Math.max(totals.entries - entries + 0.5, 0.5) / (entries + 0.5));
    const isGuess = term !== word.term;
    const weight = rarity * shareOf(word) * (isGuess ? WEIGHTS.guess : 1);
    return { term, word: word.word, entries, weight, isGuess, isTelling: shareOf(word) === 1 };
  };

  const telling = words.filter((word) => shareOf(word) === 1);
  const terms = words.map((word) => planned(word, word.term, counts.get(toToken(word.term)) ?? 0));
  const unknown = uses("typos") ? telling.filter(({ term }) => !counts.has(toToken(term))) : [];
  for (const word of unknown.slice(0, MAX_CORRECTED)) {
    const guesses = [...new Set(correctionsOf(word.word).map(stem))].filter(
      (term) => term.length > 3 && !terms.some((one) => one.term === term),
    );
    const known = await frequenciesOf(reader, guesses.map(toToken));
    const entriesWith = (term: string) => known.get(toToken(term)) ?? 0;
    const [likeliest] = guesses.sort((a, b) => entriesWith(b) - entriesWith(a));
    if (likeliest) terms.push(planned(word, likeliest, entriesWith(likeliest)));
  }

  const present = terms.filter(({ entries }) => entries > 0).sort((a, b) => a.entries - b.entries);
  return {
    ...wording,
    terms: present.slice(0, MAX_TERMS),
    telling,
    speakers,
    periods,
    totals,
    uses,
  };
}
