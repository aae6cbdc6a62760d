import { analyse, extractKeyTerms } from "@keelson/retrieval";
import type { CitableRecord } from "./evidence.js";
import { extractNameTerms, extractRecordTerms } from "./terms.js";

/** What a question is about. */
export interface QuestionSubject {
  readonly terms: readonly string[];
  readonly names: readonly string[];
}

/** `dates` are the question's date phrases. Recall has already used them, so they are not part of the subject. */
export function readSubject(question: string, dates: readonly string[] = []): QuestionSubject {
  const undated = dates.reduce((text, date) => text.replace(date, " "), question);
  // "Work" is a vague word in "what did I work on", but it is the whole point of "where does she work".
  const job = /\bwhere\b.*\bworks?\b/i.test(undated) ? analyse("work") : [];
  return { terms: [...extractKeyTerms(undated), ...job], names: extractNameTerms(undated) };
}

/**
 * The share of a question's words, other than names, that each record must have, and that the
 * records must have between them.
 */
const MIN_SHARE_EACH = 0.5;
const MIN_SHARE_TOGETHER = 0.6;
const MAX_QUOTED = 3;

/**
 * Selects the records that can answer, judging by words alone, in the order given. Every name in
 * the question must occur in some record, so a question about a stranger is never answered with
 * facts about someone else.
 */
export function selectAnsweringRecords(
  { terms, names }: QuestionSubject,
  evidence: readonly CitableRecord[],
  enough = MIN_SHARE_EACH,
): CitableRecord[] {
  const read = evidence.map((one) => ({ one, has: extractRecordTerms(one) }));
  if (!names.every((name) => read.some(({ has }) => has.has(name)))) return [];
  const others = terms.filter((term) => !names.includes(term));
  if (
    others.filter((term) => read.some(({ has }) => has.has(term))).length <
    others.length * MIN_SHARE_TOGETHER
  )
    return [];
  const numbers = names.filter((name) => /\d/.test(name));
  const bears = ({ has }: (typeof read)[number]) =>
    numbers.every((number) => has.has(number)) &&
    (names.length === 0 ? others.length > 0 : names.some((name) => has.has(name))) &&
    others.filter((term) => has.has(term)).length >= others.length * enough;
  const bearing = new Set(read.filter(bears).map(({ one }) => one));
  // In a conversation, the turn that answers seldom repeats the words of the one that asked.
  const isBeside = ({ conversation }: CitableRecord) =>
    conversation !== undefined && [...bearing].some((one) => one.conversation === conversation);
  return evidence
    .filter((one, at) => bearing.has(one) || (at < MAX_QUOTED && isBeside(one)))
    .slice(0, MAX_QUOTED);
}
