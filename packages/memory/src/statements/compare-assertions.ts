import { analyse } from "@keelson/retrieval";
import { type ClaimWord, findFamily } from "../text/claim.js";
import { ALTERNATIVES, CHOICES, COLLECTING_VERBS, toWordSet } from "../text/lexicon.js";
import { type Attribute, isLetterSize, isSameValue } from "./attributes.js";
import { classifyPlace } from "./places.js";
import type { Assertion } from "./read-assertion.js";

/*
 * Decides whether a later assertion ends an earlier one. A wrong yes loses something true, so each
 * rule has to account for every word of both. A word that only one has may name another case.
 */

/** `likely` is enough only where no other memory could be meant. */
export type Certainty = "certain" | "likely";

const toTerms = (words: string) => new Set([...toWordSet(words)].flatMap(analyse));

/** Words that narrow nothing. */
const GENERAL = toTerms(
  "repository project codebase monorepo code everywhere everything here whole entire",
);
/** Verbs that only lead to a value. */
const LEADING = toTerms("run listen happen written host held scheduled stick keep");
const ADDITION =
  /\b(?:also|too|as well|another|additionally|in addition|both|sometimes|a second)\b/i;
/** Something can be so on several days. */
const ON_ANY_DAYS = /^I\b|\b(?:closed|open|off|available|busy|free|away|remote|home|works?)\b/i;

export function compareAssertions(later: Assertion, earlier: Assertion): Certainty | undefined {
  if (earlier.stance === "withdrawal") return undefined;
  if (later.stance === "withdrawal") return namesSubject(later, earlier) ? "likely" : undefined;
  if (ADDITION.test(later.clause.text)) return undefined;
  const [now, before] = [later.attribute, earlier.attribute];
  if (now && before) return compareAttributes(later, now, earlier, before);

  const isEnded =
    earlier.stance === "denial"
      ? liftsDenial(later, earlier)
      : deniesEarlier(later, earlier) || givesOtherValue(later, earlier);
  return isEnded ? "certain" : undefined;
}

function compareAttributes(
  later: Assertion,
  now: Attribute,
  earlier: Assertion,
  before: Attribute,
) {
  if (now.name !== before.name || now.owner !== before.owner) return undefined;
  const isSame = isSameValue(now, before);
  if (later.stance !== earlier.stance)
    return isSame && now.qualifier === before.qualifier ? "certain" : undefined;
  if (isSame || later.stance === "denial") return undefined;

  // One lives in a town and in its country at once, but a move abroad leaves the town.
  const [isRegion, wasRegion] = [now, before].map(({ value }) => classifyPlace(value) === "region");
  if (now.name === "city" && isRegion !== wasRegion && !(isRegion && later.clause.isChange))
    return undefined;
  if (now.name === "size" && isLetterSize(toBare(now)) !== isLetterSize(toBare(before)))
    return undefined;
  if (now.qualifier === before.qualifier) return "certain";

  // "My size is L now" can mean the shirt size, and "my new address" the shipping address.
  const named = now.qualifier && before.qualifier ? undefined : now.qualifier || before.qualifier;
  const mayBeMeant = now.name === "size" ? named : now.name === "address" && named === "ship";
  return mayBeMeant && later.clause.isChange ? "likely" : undefined;
}

const toBare = ({ value }: Attribute) => value.replace(/^an? /i, "");

const has = (words: readonly ClaimWord[], { term }: ClaimWord) =>
  words.some((word) => word.term === term);

const selectAsserted = ({ words }: Assertion) => words.filter(({ denied }) => !denied);

/** The words that say something which the others do not. */
const subtract = (words: readonly ClaimWord[], others: readonly ClaimWord[]) =>
  words.filter((word) => !has(others, word) && !GENERAL.has(word.term));

/** Leaves out the words that only say what these values are for, such as "package manager" beside pnpm. */
function omitPurpose(words: readonly ClaimWord[], values: readonly ClaimWord[]) {
  const purposes = toTerms(values.map(({ family }) => findPurpose(family) ?? "").join(" "));
  return words.filter(({ term }) => !purposes.has(term) && !LEADING.has(term));
}

const findPurpose = (family: number | undefined) =>
  CHOICES[[...(ALTERNATIVES[family ?? -1] ?? [])].join(" ")];

/** Whether a word is one of several rival tools or conventions. */
export const isChoice = ({ family }: ClaimWord) => findPurpose(family) !== undefined;

const isOnePhrase = (words: readonly ClaimWord[]) =>
  words.length <= 3 &&
  words.every(({ before }, at) => at === 0 || before === words[at - 1]?.written);

/** "Forget the rule about e2e tests". */
function namesSubject({ words }: Assertion, earlier: Assertion): boolean {
  const named = omitPurpose(words, earlier.words);
  const subject = named.length > 0 ? named : words;
  const isOnlyPurpose = named.length === 0 && words.some(({ term }) => !LEADING.has(term));
  return (
    isOnlyPurpose ||
    (words.length > 0 && subtract(subject, [...earlier.words, ...earlier.exception]).length === 0)
  );
}

/** "You can run e2e again", after "Never run the e2e tests without asking". */
function liftsDenial(later: Assertion, { words, exception }: Assertion): boolean {
  const isPermission = later.stance === "permission";
  if (later.stance === "denial" || (exception.length > 0 && !isPermission)) return false;
  const allowed = selectAsserted(later);
  const isPlaced = (word: ClaimWord) =>
    words.some(
      ({ term, part }) =>
        term === word.term && (part === "condition") === (word.part === "condition"),
    );
  // A permission may leave out the verb, or the last word of a name such as "e2e tests".
  const mayBeLeftOut = (word: ClaimWord) => {
    const previous = words[words.indexOf(word) - 1];
    const endsName =
      previous?.written === word.before && previous.part !== "verb" && words.indexOf(word) > 1;
    return isPermission && (LEADING.has(word.term) || (endsName && has(allowed, previous)));
  };
  return (
    allowed.some(isPlaced) &&
    allowed.every((word) => isPlaced(word) || GENERAL.has(word.term)) &&
    subtract(words, allowed).every(mayBeLeftOut)
  );
}

/** "We no longer use Sentry", and "Use Datadog instead of Sentry". */
function deniesEarlier(later: Assertion, earlier: Assertion): boolean {
  const { isChange } = later.clause;
  const held = selectAsserted(earlier);
  const denied = later.words.filter((word) => word.denied && !GENERAL.has(word.term));
  if (denied.length === 0 || later.exception.length > 0) return false;
  const isHeld = (word: ClaimWord) =>
    held.some(
      ({ term, part }) =>
        term === word.term && (part === "condition") === (word.part === "condition"),
    );
  if (!omitPurpose(denied, denied).every(isHeld) || !denied.some(isHeld)) return false;

  const added = omitPurpose(subtract(selectAsserted(later), held), denied);
  if (later.stance === "denial" ? added.length > 0 : !isOnePhrase(added)) return false;
  // "Tea over coffee" and "coffee over juice" can both hold.
  const passedOver = earlier.words.filter((word) => word.denied && !isChoice(word));
  if (!isChange && subtract(passedOver, later.words).length > 0) return false;
  const left = omitPurpose(subtract(held, later.words), denied);
  return left.every(({ part }) => isChange && part === "condition");
}

/** "We deploy on Thursdays" after "We deploy on Tuesdays", and "We moved to bun" after "Use pnpm". */
function givesOtherValue(later: Assertion, earlier: Assertion): boolean {
  if (later.stance !== "statement" || earlier.stance !== "statement") return false;
  const { isChange, kept, text } = later.clause;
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
  const shared = said.filter((word) => has(held, word) && !GENERAL.has(word.term));
  if (values.length === 0 || old.length === 0) {
    const [name, oldName] = [omitPurpose(added, []), omitPurpose(gone, [])];
    return (
      shared.length > 0 && (isChange || kept === "rule") && givesOtherName(name, oldName, isChange)
    );
  }

  const isAmount = values.every(
    ({ family }) => family === findFamily("1") || family === findFamily("hour"),
  );
  if (shared.length === 0 && !values.every(isChoice)) return false;
  if (!isChange) {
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
  "port version node python java ruby php go postgres react typescript size width length limit",
);

/** Whether a word is what is said of the subject, and not part of the subject or of a condition. */
function isValue(word: ClaimWord, words: readonly ClaimWord[]): boolean {
  if (word.family === undefined || word.isCase) return false;
  const at = words.indexOf(word);
  const previous = words[at - 1];
  const isDuration = [word, words[at + 1]].some((one) => one?.family === findFamily("hour"));
  if (word.part === "condition")
    return isDuration && ["for", "after", previous?.written].includes(word.before);
  if (!isNumber(word)) return word.part !== "subject" || isChoice(word);
  const followsNoun = previous?.written === word.before && previous.part !== "verb";
  const isLimit = ["above", "below", "most", "least"].includes(word.before);
  return word.part !== "subject" && (!followsNoun || isLimit || MEASURED.has(word.before));
}

/** "We switched to Datadog for alerts", after "We use Sentry for alerts". */
function givesOtherName(
  added: readonly ClaimWord[],
  gone: readonly ClaimWord[],
  isChange: boolean,
) {
  const [first, old] = [added[0], gone[0]];
  if (!first || !old || !isOnePhrase(added) || !isOnePhrase(gone)) return false;
  if ([first, old].some(({ part, isCase }) => part !== "predicate" || isCase)) return false;
  const isUsed = ({ before }: ClaimWord) => /^us(?:e|es|ing)$/.test(before);
  if (isChange && isUsed(old) && (isUsed(first) || first.before === "to"))
    return added.length + gone.length === 2 || [...added, ...gone].every(({ isName }) => isName);
  const leads = isChange ? /^(?:to|on|in|at|with|is|now)$/ : /^(?:to|in|use)$/;
  return (
    leads.test(first.before) &&
    leads.test(old.before) &&
    [...added, ...gone].every(({ isName }) => isName)
  );
}
