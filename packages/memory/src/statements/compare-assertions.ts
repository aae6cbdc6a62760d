import type { ClaimWord } from "../text/claim.js";
import {
  GENERAL,
  has,
  isChoice,
  isOnePhrase,
  isOrder,
  isRule,
  LEADING,
  omitPurpose,
  selectAsserted,
  subtract,
} from "./assertion-words.js";
import { isLetterSize } from "./attribute-kinds.js";
import { type Attribute, isSameValue } from "./attributes.js";
import { classifyPlace } from "./places.js";
import type { Assertion } from "./read-assertion.js";
import { givesOtherValue } from "./rival-values.js";
import { changesSetting } from "./settings.js";
import { swapsPhrase } from "./swapped-phrase.js";

/*
 * Decides whether a later assertion ends an earlier one. A wrong yes loses something true, so each
 * rule has to account for every word of both. A word that only one has may name another case.
 */

/** `likely` is enough only where no other memory could be meant. */
export type Certainty = "certain" | "likely";

const ADDITION =
  /\b(?:also|too|as well|another|additionally|in addition|both|sometimes|a second)\b/i;

export function compareAssertions(later: Assertion, earlier: Assertion): Certainty | undefined {
  if (earlier.stance === "withdrawal") return undefined;
  if (later.stance === "withdrawal") return namesSubject(later, earlier) ? "likely" : undefined;
  if (ADDITION.test(later.clause.text)) return undefined;
  const [now, before] = [later.attribute, earlier.attribute];
  if (now && before) return compareAttributes(later, now, earlier, before);

  const { setting, clause } = later;
  if (setting && earlier.setting && changesSetting(setting, earlier.setting, clause.isChange))
    return "certain";

  const isEnded =
    earlier.stance === "denial"
      ? liftsDenial(later, earlier)
      : deniesEarlier(later, earlier) ||
        givesOtherValue(later, earlier) ||
        swapsPhrase(later, earlier);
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
function liftsDenial(later: Assertion, earlier: Assertion): boolean {
  const { words, exception } = earlier;
  const isPermission = later.stance === "permission";
  if (later.stance === "denial") return false;
  if (!isPermission && exception.some(({ written }) => written !== "asking")) return false;
  // That something has happened does not allow it.
  const isHabit =
    /^we (?:now )?(?!\w+ed\b|just\b)/i.test(later.clause.text) && exception.length === 0;
  if (!isPermission && isOrder(earlier) && !isRule(later) && !isHabit) return false;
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
  // "The tests don't run any more" reports a fault, and withdraws no rule to run them.
  const isReport = later.stance === "denial" && later.words.some(({ denied }) => !denied);
  if (isReport && isOrder(earlier)) return false;
  const isHeld = (word: ClaimWord) =>
    held.some(
      ({ term, part }) =>
        term === word.term && (part === "condition") === (word.part === "condition"),
    );
  const named = isChange || isRule(later) ? omitPurpose(denied, denied) : denied;
  if (!named.every(isHeld) || !denied.some(isHeld)) return false;

  const added = omitPurpose(subtract(selectAsserted(later), held), denied);
  if (later.stance === "denial" ? added.length > 0 : !isOnePhrase(added)) return false;
  // "Tea over coffee" and "coffee over juice" can both hold.
  const passedOver = earlier.words.filter((word) => word.denied && !isChoice(word));
  if (!isChange && subtract(passedOver, later.words).length > 0) return false;
  const left = omitPurpose(subtract(held, later.words), denied);
  // "No more changelog entries" need not repeat that they were written.
  return left.every(
    ({ part, written }) => isChange && (part === "condition" || /^(?:write|add)$/.test(written)),
  );
}
