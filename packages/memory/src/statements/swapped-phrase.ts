import { isRule } from "./assertion-words.js";
import { removeAdverbs } from "./attributes.js";
import { straighten } from "./clauses.js";
import type { Assertion } from "./read-assertion.js";
import { findShape } from "./value-shapes.js";

const MAX_PHRASE = 3;
/** A person gets about, pays or works in one way at a time. */
const OWN_WAY = /^(?:I|we) (?:commute|travel|work|pay|ship|deploy|release) (?:by|from)$/i;
const FORM = /\b(?:as|via)$/i;
/** Work starts from one branch, and goes to one. */
const BASE = /^(?:branch|deploy|release|rebase|(?:open|raise|cut) \S+) (?:from|against|off|onto)$/i;
/** After these, only code is sure to be the one way: "with care" leaves room for "with tests". */
const MEANS = /\b(?:with|using)$/i;

const toWords = ({ clause }: Assertion) =>
  removeAdverbs(straighten(clause.text))
    .replace(/ (?:an?|the)(?= )/gi, "")
    .split(/ +/);

const isCode = (phrase: string) => /^(?:PATH|COMMAND)$/.test(findShape(phrase) ?? "");

/** "I commute by bike now" after "I commute by train": the same words, but for how it is done. */
export function swapsPhrase(later: Assertion, earlier: Assertion): boolean {
  if (later.stance !== "statement" || earlier.stance !== "statement") return false;
  const { isChange } = later.clause;
  if (!isChange && !isRule(later)) return false;

  const [said, held] = [toWords(later), toWords(earlier)];
  const countShared = (a: string[], b: string[]) =>
    a.findIndex((word, at) => word.toLowerCase() !== b[at]?.toLowerCase());
  const start = countShared(said, held);
  if (start < 1) return false;
  const [rest, oldRest] = [said.slice(start), held.slice(start)];
  const end = countShared(rest.toReversed(), oldRest.toReversed());
  const phrases = [rest, oldRest].map((words) => words.slice(0, words.length - end));
  if (end < 0 || phrases.some(({ length }) => length === 0 || length > MAX_PHRASE)) return false;
  // "From main for hotfixes" is another case, and "from main and develop" adds to it.
  if (phrases.flat().some((word) => /^(?:for|in|on|at|if|when|and|or|to)$/i.test(word)))
    return false;

  const lead = said.slice(0, start).join(" ");
  if (MEANS.test(lead)) return phrases.every((words) => isCode(words.join(" ")));
  return BASE.test(lead) || (isChange && (OWN_WAY.test(lead) || FORM.test(lead)));
}
