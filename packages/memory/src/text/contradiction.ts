import { splitWords } from "@keelson/retrieval";
import { type ClaimWord, parseClaim } from "./claim.js";
import { ADDITIONS, COLLECTING_VERBS } from "./lexicon.js";

/** One statement's words, sorted by how they compare with another statement's. */
interface ComparedClaim {
  readonly words: readonly ClaimWord[];
  readonly shared: readonly ClaimWord[];
  /** What it asserts and the other does not mention. */
  readonly own: readonly ClaimWord[];
  /** What it denies and the other asserts. */
  readonly opposed: readonly ClaimWord[];
}

/**
 * Whether two statements probably cannot both hold: they are about one thing, and one denies the
 * other or gives it another value. It goes by wording alone, so it is only ever a reason to flag.
 */
export const isLikelyContradiction = (first: string, second: string) =>
  areAtOdds(readClaim(first), readClaim(second));

/** A statement that has been parsed, to be compared with many others. */
export type ParsedClaim = ReturnType<typeof readClaim>;

export function readClaim(text: string) {
  const words = parseClaim(text);
  const asserted = words.filter(({ denied }) => !denied);
  const terms = new Map<string, number>();
  for (const { term } of words) terms.set(term, (terms.get(term) ?? 0) + 1);
  return {
    text,
    words,
    /** How often it has each term. */
    terms,
    /** How many words say what it is about: those that are neither a verb nor one of several alternatives. */
    topics: asserted.filter(({ part, family }) => part !== "verb" && family === undefined).length,
    beyondSubject: asserted.filter(({ part }) => part !== "subject").length,
  };
}

/**
 * Whether two statements are alike enough for `areAtOdds`. `shared` counts each term that both have
 * as often as either has it. The conditions follow from `overlaps`, `givesOtherValue` and
 * `fillsSameRole`, and must change with them.
 */
export function areComparable(a: ParsedClaim, b: ParsedClaim, shared: number): boolean {
  if (shared === 0) return a.topics + b.topics === 0;
  return (
    Math.min(a.topics, b.topics) < 2 * shared ||
    Math.max(a.topics, b.topics) <= shared + 2 ||
    Math.max(a.beyondSubject, b.beyondSubject) <= shared
  );
}

export function areAtOdds(one: ParsedClaim, other: ParsedClaim): boolean {
  const [a, b] = [compareClaims(one, other), compareClaims(other, one)];
  if (fillsSameRole(a, b)) return true;
  if (isAboutAnother(a, b)) return false;
  if (a.opposed.length + b.opposed.length > 0) return denies(a, b) || denies(b, a);

  const wording = splitWords(`${one.text} ${other.text}`);
  if (wording.some((word) => ADDITIONS.has(word))) return false;
  if (a.shared.some(({ denied }) => denied)) return false;
  if (givesOtherAlternative(a, b)) return true;
  return !wording.some((word) => COLLECTING_VERBS.has(word)) && givesOtherValue(a, b);
}

function compareClaims({ words }: ParsedClaim, other: ParsedClaim): ComparedClaim {
  const shared = words.filter(({ term }) => other.terms.has(term));
  const asserts = (some: readonly ClaimWord[], { term }: ClaimWord) =>
    some.some((word) => word.term === term && !word.denied);
  return {
    words,
    shared,
    own: words.filter(({ term, denied }) => !other.terms.has(term) && !denied),
    opposed: shared.filter(
      (word) => word.denied && !asserts(words, word) && asserts(other.words, word),
    ),
  };
}

/** "X is the lead" against "Y is the lead". */
function fillsSameRole(a: ComparedClaim, b: ComparedClaim): boolean {
  const namesHolder = ({ own, shared }: ComparedClaim) =>
    own.length > 0 &&
    own.every(({ part }) => part === "subject") &&
    shared.every(({ part, denied }) => part !== "subject" && !denied) &&
    ["the", "our", "my"].includes(shared[0]?.before ?? "");
  return namesHolder(a) && namesHolder(b);
}

/**
 * Whether each statement has its own word for which thing it means, as in "read timeout" and "idle
 * timeout".
 */
function isAboutAnother(a: ComparedClaim, b: ComparedClaim): boolean {
  const next = ({ words }: ComparedClaim, word: ClaimWord) => words[words.indexOf(word) + 1];
  const qualifies = (side: ComparedClaim, word: ClaimWord) =>
    side.shared.find((shared) => shared === next(side, word) && shared.before === word.written)
      ?.term;

  return a.own.some((ofA) =>
    b.own.some((ofB) => {
      if (ofA.family !== undefined && ofA.family === ofB.family) return ofA.isCase;
      if (ofA.family !== undefined || ofB.family !== undefined) return false;
      if (ofA.part === ofB.part && (ofA.part === "subject" || ofA.part === "condition"))
        return true;
      return (
        ofA.part !== "verb" &&
        qualifies(a, ofA) !== undefined &&
        qualifies(a, ofA) === qualifies(b, ofB)
      );
    }),
  );
}

/** Whether most of what one statement is about, apart from these values, is in the other too. */
function overlaps(a: ComparedClaim, b: ComparedClaim, values: readonly ClaimWord[] = []): boolean {
  const rest = ({ own }: ComparedClaim) =>
    own.filter((word) => !values.includes(word) && word.part !== "verb");
  const [fewer = 0, more = 0] = [rest(a).length, rest(b).length].sort((x, y) => x - y);
  return more === 0 || fewer < a.shared.length;
}

/** "Never deploy on Fridays" denies "Deploy on Fridays", and not "Deploy on Mondays". */
function denies(a: ComparedClaim, b: ComparedClaim): boolean {
  const deniesMore = a.words.filter((word) => word.denied && !a.shared.includes(word));
  const isNarrower =
    deniesMore.some(({ family }) => family !== undefined) ||
    (deniesMore.length > 0 && b.own.length > 0);
  return a.opposed.length > 0 && !isNarrower && overlaps(a, b);
}

/**
 * Whether the statements give different numbers, days or rival tools, and are otherwise about the
 * same thing.
 */
function givesOtherAlternative(a: ComparedClaim, b: ComparedClaim): boolean {
  const rivals = (side: ComparedClaim, other: ComparedClaim) =>
    side.own.filter(
      ({ family }) => family !== undefined && other.own.some((word) => word.family === family),
    );
  const values = [...rivals(a, b), ...rivals(b, a)];
  return values.length > 0 && overlaps(a, b, values);
}

/** Whether the statements have the same words around one short stretch that differs. */
function givesOtherValue(a: ComparedClaim, b: ComparedClaim): boolean {
  const isOneStretch = ({ words, own }: ComparedClaim) => {
    const [from, to] = [own[0], own.at(-1)].map((word) => words.indexOf(word as ClaimWord));
    const isShort = own.length > 0 && own.length <= 2 && Number(to) - Number(from) < own.length;
    return isShort && own.every(({ part }) => part === "predicate");
  };
  if (!isOneStretch(a) || !isOneStretch(b) || a.shared.length === 0) return false;
  if (a.own[0]?.family !== b.own[0]?.family) return false;

  const areNames = [a, b].every(({ own }) => own.every(({ isName }) => isName));
  const hasContext = a.shared.length >= 2 || a.shared.some(({ part }) => part === "condition");
  return areNames || (hasContext && a.own.length === 1 && b.own.length === 1);
}
