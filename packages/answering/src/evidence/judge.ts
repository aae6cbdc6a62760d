import { analyse, tellingTerms } from "@keelson/retrieval/internal";
import type { Evidence } from "./evidence.js";
import { namesIn, termsOf } from "./terms.js";

/** What a question is about. */
export interface Subject {
  readonly terms: readonly string[];
  readonly names: readonly string[];
}

/** `dates` are the question's words for times, which recall has already gone by. */
export function subjectOf(question: string, dates: readonly string[] = []): Subject {
  const undated = dates.reduce((text, date) => text.replace(date, " "), question);
  // "Work" tells nothing in "what did I work on", and is all that "where does she work" asks.
  const job = /\bwhere\b.*\bworks?\b/i.test(undated) ? analyse("work") : [];
  return { terms: [...tellingTerms(undated), ...job], names: namesIn(undated) };
}

/** The share of a question's words, its names apart, that one record must have, and that all must between them. */
const ENOUGH = 0.5;
const TOGETHER = 0.6;
const QUOTED = 3;

/**
 * The records that can answer, going by words alone, in the order given. Each of the question's
 * names must be among them, so what is asked about a stranger is never answered with a neighbour.
 */
export function answering(
  { terms, names }: Subject,
  evidence: readonly Evidence[],
  enough = ENOUGH,
): Evidence[] {
  const read = evidence.map((one) => ({ one, has: termsOf(one) }));
  if (!names.every((name) => read.some(({ has }) => has.has(name)))) return [];
  const others = terms.filter((term) => !names.includes(term));
  if (
    others.filter((term) => read.some(({ has }) => has.has(term))).length <
    others.length * TOGETHER
  )
    return [];
  const numbers = names.filter((name) => /\d/.test(name));
  const bears = ({ has }: (typeof read)[number]) =>
    numbers.every((number) => has.has(number)) &&
    (names.length === 0 ? others.length > 0 : names.some((name) => has.has(name))) &&
    others.filter((term) => has.has(term)).length >= others.length * enough;
  const bearing = new Set(read.filter(bears).map(({ one }) => one));
  // In a conversation, the turn that answers seldom repeats the words of the one that asked.
  const isBeside = ({ conversation }: Evidence) =>
    conversation !== undefined && [...bearing].some((one) => one.conversation === conversation);
  return evidence
    .filter((one, at) => bearing.has(one) || (at < QUOTED && isBeside(one)))
    .slice(0, QUOTED);
}
