import { type ClaimWord, findFamily } from "../text/claim.js";
import { COLLECTING_VERBS, toWordSet } from "../text/lexicon.js";
import {
  GENERAL,
  has,
  isChoice,
  isOnePhrase,
  isRule,
  omitPurpose,
  selectAsserted,
  subtract,
} from "./assertion-words.js";
import type { Assertion } from "./read-assertion.js";

/** Without one of these, or a word of change, a second value may only add to the first. */
const SETS_VALUE =
  /\b(?:is|are|us(?:e|es|ing)|prefers?|should|must|decided|chose|targets?|limit|keep|indent|retry|write|deploys?|releases?|meets?|ships?|starts?|ends?|runs? (?:on|at|every)|listens?|expires?|costs?|have|has)\b|: | = /i;
/** A subject and a verb in the present tense. */
const DESCRIBES =
  /^(?:(?:the|our|my) )?(?:\S+ ){1,3}?(?:\w+[^\Ws]s|need|time out|go out|get)\b|^\w+s \w+(?<!ed) /i;
const ADDS_UP =
  /\b(?:allow|support|accept|visit|offer|sell|know|work|test|open|come|meeting|appointment)s?\b|^(?:(?:the|our|my) )?(?:\S+ ){1,2}(?:\w+[^e]ed|took|bought|sent|got|made|paid|ran|spent)\b/i;
/** Something can be so in several places. */
const ADDS_PLACES =
  /\b(?:available|tested|supported|sold|offered|used|compatible|works?|integrates?) /i;
/** Something can be so on several days. */
const ON_ANY_DAYS =
  /^I\b|\b(?:closed|open|off|available|busy|free|away|remote|home|works?|on call)\b/i;

/** "We deploy on Thursdays" after "We deploy on Tuesdays", and "We moved to bun" after "Use pnpm". */
export function givesOtherValue(later: Assertion, earlier: Assertion): boolean {
  if (later.stance !== "statement" || earlier.stance !== "statement") return false;
  const { isChange, text } = later.clause;
  const [said, held] = [selectAsserted(later), selectAsserted(earlier)];
  const [added, gone] = [subtract(said, held), subtract(held, said)];
  const speakers = [text, earlier.clause.text].map((one) =>
    /^(?:I|we)\b/i.exec(one)?.[0].toLowerCase(),
  );
  if (!isChange && speakers.includes("i") && speakers.includes("we")) return false;

  const selectRivals = (own: ClaimWord[], others: ClaimWord[], { words }: Assertion) =>
    own.filter(
      (word) => isValue(word, words) && others.some(({ family }) => family === word.family),
    );
  const [values, old] = [selectRivals(added, gone, later), selectRivals(gone, added, earlier)];
  const shared = said.filter(
    (word) => has(held, word) && (word.part === "subject" || !GENERAL.has(word.term)),
  );
  if (values.length === 0 || old.length === 0)
    return (
      shared.length > 0 && givesOtherName(later, omitPurpose(added, []), omitPurpose(gone, []))
    );

  const isAmount = values.every(
    ({ family }) => family === findFamily("1") || family === findFamily("hour"),
  );
  if (shared.length === 0 && !values.every(isChoice)) return false;
  // A limit for each minute and one for each day can both hold.
  const isRate = ({ family, before }: ClaimWord) =>
    before === "per" && family === findFamily("hour");
  if (!isChange) {
    if (values.some(isRate)) return false;
    const isSetting = shared.length > 0 && DESCRIBES.test(text) && !ADDS_UP.test(text);
    if (!isRule(later) && !isSetting && !SETS_VALUE.test(text)) return false;
    if (!isAmount && new Set(values.map(({ family }) => family)).size > 1) return false;
    if (old.length > values.length || (isAmount && old.filter(isNumber).length > 1)) return false;
    if (said.some(({ written }) => COLLECTING_VERBS.has(written)) && !isAmount) return false;
    if (values.some(({ family }) => family === findFamily("monday")) && ON_ANY_DAYS.test(text))
      return false;
  }
  // The 2 of "2 spaces" is part of that value.
  const selectRest = (own: ClaimWord[], rivals: ClaimWord[]) =>
    omitPurpose(own, values).filter(
      (word) =>
        !rivals.includes(word) &&
        !(isNumber(word) && rivals.some(({ before }) => before === word.written)),
    );
  // "Standup moved to 10" need not repeat on which days it is.
  const mayBeLeftOut = ({ family, isCase, part, written }: ClaimWord) =>
    isChange &&
    shared.length > 0 &&
    part === "predicate" &&
    (isCase ? written === "weekday" : family !== undefined);
  return selectRest(added, values).length === 0 && selectRest(gone, old).every(mayBeLeftOut);
}

const isNumber = ({ written }: ClaimWord) => /^v?\d/.test(written);

/** Words after which a number is an amount or a version. After any other noun it says which one is meant. */
const MEASURED = toWordSet(
  "port version node python java ruby php go postgres react typescript ios android macos ubuntu debian size width length limit",
);

/** Whether a word is what is said of the subject, and not part of the subject or of a condition. */
function isValue(word: ClaimWord, words: readonly ClaimWord[]): boolean {
  if (word.family === undefined || word.isCase) return false;
  const at = words.indexOf(word);
  const previous = words[at - 1];
  const isDuration = [word, words[at + 1]].some((one) => one?.family === findFamily("hour"));
  if (word.part === "condition")
    return isDuration && ["for", "after", "to", previous?.written].includes(word.before);
  if (!isNumber(word)) return word.part !== "subject" || isChoice(word);
  const followsNoun = previous?.written === word.before && previous.part !== "verb";
  const isLimit = ["above", "below", "most", "least"].includes(word.before);
  const next = words[at + 1];
  const hasUnit = at > 1 && next?.before === word.written && /s$|^[kmgt]b$/.test(next.written);
  return (
    word.part !== "subject" && (!followsNoun || hasUnit || isLimit || MEASURED.has(word.before))
  );
}

/** "We switched to Datadog for alerts", after "We use Sentry for alerts". */
function givesOtherName(later: Assertion, added: readonly ClaimWord[], gone: readonly ClaimWord[]) {
  const { isChange, text } = later.clause;
  const [first, old] = [added[0], gone[0]];
  if (!first || !old || !isOnePhrase(added) || !isOnePhrase(gone)) return false;
  if ([first, old].some(({ part, isCase }) => part !== "predicate" || isCase)) return false;
  const follow = (leads: RegExp) => leads.test(first.before) && leads.test(old.before);
  const isOneWord = added.length + gone.length === 2;
  const areNames = [first, old].every(({ isName }) => isName);

  if (!isChange && !isRule(later)) return false;
  if (isChange)
    return (
      (follow(/^(?:us(?:e|es|ing)|to|with)$/) && old.before !== "to" && (isOneWord || areNames)) ||
      (follow(/^(?:to|on|in|at|with|is|now)$/) &&
        areNames &&
        [first, old].filter(({ family }) => family === findFamily("monday")).length !== 1 &&
        !ADDS_PLACES.test(text)) ||
      (/^(?:I|we) (?:now )?(?:prefer|pay|drive) /i.test(text) &&
        first.before === old.before &&
        isOneWord)
    );
  // Two rules can each name a tool for one job, but a name has only one beginning.
  const hasJob = later.words.some(({ before }) => before === "for");
  return (
    (follow(/^use$/) &&
      isOneWord &&
      hasJob &&
      !isChoice(first) &&
      !isChoice(old) &&
      !/s$/.test(first.written)) ||
    (follow(/^(?:to|in)$/) && areNames) ||
    (follow(/^with$/) && isOneWord && /^(?:always )?(?:start|end|prefix|suffix) /i.test(text))
  );
}
