import { wordsOf } from "@keelson/retrieval";
import { claimOf, type Word } from "./claim.js";
import { ADDITIONS, COLLECTING_VERBS } from "./lexicon.js";

/** One statement, set against another. */
interface Side {
  readonly words: readonly Word[];
  readonly shared: readonly Word[];
  /** What it asserts and the other does not mention. */
  readonly own: readonly Word[];
  /** What it denies and the other asserts. */
  readonly opposed: readonly Word[];
  /** It denies something that the other does not mention. */
  readonly deniesMore: boolean;
}

/**
 * Whether two statements probably cannot both hold: one denies the other, or they give one thing
 * two values. It goes by wording alone, so it is only ever a reason to flag.
 */
export function likelyContradicts(first: string, second: string): boolean {
  const [one, other] = [claimOf(first), claimOf(second)];
  const [a, b] = [sideOf(one, other), sideOf(other, one)];
  const bothHave = (test: (word: Word) => boolean) => a.own.some(test) && b.own.some(test);

  if (bothHave(({ part }) => part === "subject")) return fillsSameRole(a, b);
  if (bothHave(({ part, family }) => part === "condition" && family === undefined)) return false;
  if (a.opposed.length + b.opposed.length > 0) return denies(a, b) || denies(b, a);

  const wording = wordsOf(`${first} ${second}`);
  if (wording.some((word) => ADDITIONS.has(word))) return false;
  if (a.shared.some(({ denied }) => denied)) return false;
  if (givesOtherAlternative(a, b)) return true;
  return !wording.some((word) => COLLECTING_VERBS.has(word)) && givesOtherValue(a, b);
}

function sideOf(words: readonly Word[], others: readonly Word[]): Side {
  const twinsOf = ({ term }: Word) => others.filter((other) => other.term === term);
  const shared = words.filter((word) => twinsOf(word).length > 0);
  const unshared = words.filter((word) => !shared.includes(word));
  const asserts = ({ term }: Word) => words.some((word) => word.term === term && !word.denied);
  return {
    words,
    shared,
    own: unshared.filter(({ denied }) => !denied),
    opposed: shared.filter((word) => !asserts(word) && twinsOf(word).some(({ denied }) => !denied)),
    deniesMore: unshared.some(({ denied }) => denied),
  };
}

/** "X is the lead" against "Y is the lead". */
function fillsSameRole(a: Side, b: Side): boolean {
  const namesHolder = ({ own, shared }: Side) =>
    own.every(({ part }) => part === "subject") &&
    shared.every(({ part }) => part !== "subject") &&
    ["the", "our", "my"].includes(shared[0]?.before ?? "");
  return namesHolder(a) && namesHolder(b);
}

/** "Never deploy on Fridays" denies "Deploy on Fridays", and not "Deploy on Mondays". */
function denies(a: Side, b: Side): boolean {
  return (
    a.opposed.length > 0 && !a.deniesMore && Math.min(a.own.length, b.own.length) <= a.shared.length
  );
}

/** Another number, day or rival tool, where one statement says nothing else that the other lacks. */
function givesOtherAlternative(a: Side, b: Side): boolean {
  const rivalIn = (side: Side) => (word: Word) =>
    word.family !== undefined && side.own.some(({ family }) => family === word.family);
  const rest = (side: Side, other: Side) => side.own.filter((word) => !rivalIn(other)(word));
  if (!a.own.some(rivalIn(b))) return false;

  const [restOfA, restOfB] = [rest(a, b), rest(b, a)];
  if (a.shared.length === 0) return restOfA.length === 0 && restOfB.length === 0;
  const saysMore = (words: Word[]) =>
    words.some(({ part }) => part !== "verb" || a.shared.length < 2);
  return !(saysMore(restOfA) && saysMore(restOfB));
}

/** The same words around one short stretch that differs. */
function givesOtherValue(a: Side, b: Side): boolean {
  const isOneStretch = ({ words, own }: Side) => {
    const [from, to] = [own[0], own.at(-1)].map((word) => words.indexOf(word as Word));
    const isShort = own.length > 0 && own.length <= 2 && Number(to) - Number(from) < own.length;
    return isShort && own.every(({ part }) => part === "predicate");
  };
  if (!isOneStretch(a) || !isOneStretch(b) || a.shared.length === 0) return false;
  if (a.own[0]?.family !== b.own[0]?.family) return false;

  const areNames = [a, b].every(({ own }) => own.some(({ isName }) => isName));
  const hasContext = a.shared.length >= 2 || a.shared.some(({ part }) => part === "condition");
  return areNames || (hasContext && a.own.length === 1 && b.own.length === 1);
}
