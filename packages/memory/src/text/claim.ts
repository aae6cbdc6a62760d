import { analyse, splitWords } from "@keelson/retrieval";
import {
  ALTERNATIVES,
  CASES,
  COLLECTING_VERBS,
  CONDITIONS,
  FILLER,
  LINKS,
  NEGATORS,
  SHORT_FORMS,
  VERBS,
} from "./lexicon.js";
import { convertNumbersToDigits } from "./numbers.js";

/** A word that carries meaning, and the part that it plays in its statement. */
export interface ClaimWord {
  readonly term: string;
  readonly written: string;
  readonly part: "subject" | "verb" | "predicate" | "condition";
  readonly denied: boolean;
  /** The same for words that exclude each other, such as two numbers or two weekdays. */
  readonly family: number | undefined;
  /**
   * The word's family names different cases, such as staging and production, rather than rival
   * values.
   */
  readonly isCase: boolean;
  /** Written as a name or as code. */
  readonly isName: boolean;
  /** The word before it, whether or not that carries meaning. */
  readonly before: string;
}

/** A word that is in several families belongs to the first. */
const FAMILY_BY_WORD = new Map(
  [...ALTERNATIVES, ...CASES]
    .flatMap((family, at) => [...family].map((word) => [word, at] as const))
    .reverse(),
);
const NUMBERS = ALTERNATIVES.findIndex((family) => family.has("third"));
/** A reason does not change what is claimed. */
const REASON = /\b(?:because|since|so that|due to)\b.*/is;
const TOKEN = /[\p{L}\p{N}]+(?:[.:/@_-][\p{L}\p{N}]+)*|[,;:=]/gu;

/** Parses a statement using only word lists and word order. */
export function parseClaim(statement: string): ClaimWord[] {
  const tokens = tokenise(statement.slice(0, 1000).replace(REASON, ""));
  const isVerb = (word: string) => VERBS.has(word) || COLLECTING_VERBS.has(word);
  const endsSubject = (word: string) => isVerb(word) || LINKS.has(word) || NEGATORS.has(word);
  const verbAt = tokens.findIndex(({ word }) => endsSubject(word));

  const claim: ClaimWord[] = [];
  let denied = false;
  let inCondition = false;
  for (const [at, { word, isName }] of tokens.entries()) {
    const before = tokens[at - 1]?.word ?? "";
    if ([",", ";", "but"].includes(word) || LINKS.has(word)) inCondition = false;
    if ([",", ";", "but"].includes(word)) denied = false;
    else if (NEGATORS.has(word)) denied = true;
    else if (CONDITIONS.has(word)) inCondition = true;
    else if (!FILLER.has(word) && !LINKS.has(word)) {
      const inSubject = verbAt === -1 ? claim.length === 0 : at < verbAt;
      const place = inSubject ? "subject" : inCondition ? "condition" : "predicate";
      const part = isVerb(word) ? "verb" : place;
      const term = analyse(word).join(" ");
      const family = findFamily(word);
      const isCase = family !== undefined && family >= ALTERNATIVES.length;
      claim.push({ term, written: word, part, denied, family, isCase, isName, before });
    }
  }
  return claim;
}

function tokenise(text: string) {
  const spelt = convertNumbersToDigits(text)
    .replace(/\b(?:ca|wo)n['’]t\b/gi, "can not")
    .replace(/n['’]t\b/gi, " not");
  return [...spelt.matchAll(TOKEN)].flatMap(({ 0: token, index }) => {
    const isName =
      /[./@_]/.test(token) || spelt[index - 1] === "`" || (index > 0 && /\p{Lu}/u.test(token));
    const words = /^[\x20-\x7e]+$/.test(token) ? [token.toLowerCase()] : splitWords(token);
    return words.map((word) => ({ word: SHORT_FORMS.get(word) ?? word, isName }));
  });
}

/** Numbers the words that exclude each other, such as the weekdays. */
export function findFamily(word: string): number | undefined {
  if (/^v?\d/.test(word)) return NUMBERS;
  const [own, singular] = [
    FAMILY_BY_WORD.get(word),
    word.endsWith("s") ? FAMILY_BY_WORD.get(word.slice(0, -1)) : undefined,
  ];
  return own === undefined ? singular : Math.min(own, singular ?? own);
}
