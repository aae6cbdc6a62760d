import { analyse, type Found } from "@keelson/retrieval";
import { isQuestion, splitSentences } from "../../text/sentences.js";
import { compileWords } from "./compile-words.js";

/** What a question is about: its terms, and each pair of neighbouring words that has a key term. */
export interface Subject {
  readonly terms: Found["terms"];
  readonly pairs: readonly (readonly [string, string])[];
}

/** What a text says on a question's subject. */
export interface SubjectStatement {
  readonly sentence: string;
  /** How much of the question the sentence has, from 0 to 1. Rare words count for more. */
  readonly coverage: number;
  /** The sentence says that something has changed. */
  readonly isChange: boolean;
}

const MAX_QUESTION_WORDS = 60;
/** Only the start of a long text is read. */
const MAX_CHARACTERS = 6000;
/** The share of coverage that is for having the question's words side by side, as in "function names". */
const COMPOUND_SHARE = 0.15;
/** What coverage is worth if it takes the sentence before too: "About the deploys. We now do them on Mondays." */
const WITH_PREVIOUS = 0.85;

const CHANGE = compileWords(
  "from now on|going forward|no longer|any ?more|instead|now|actually|(?:my|our) new",
  "(?:switch|mov|chang|updat|migrat|replac|transition)(?:ed|ing)",
  "jetzt|ab sofort|nicht mehr|(?:meine?|unsere?) neue[rs]?|maintenant|désormais|(?:ma|mon|notre) nouve\\w+",
  "ahora|ya no|(?:mi|nuestr[oa]) nuev[oa]|agora|adesso|d['’]ora in poi|voortaan",
);
const RULE =
  /\b(?:always|never|every|prefer\w*|should|must|rule|policy|convention|decided|make sure|ensure|recommend|avoid|stop|don['’]?t|do not|(?:want|need|like) you to|us(?:e|es|ing))\b/i;
/** A remark about one occasion, a guess, or a look back. */
const PASSING =
  /\b(?:used to|back then|for now|this time|just once|maybe|perhaps|might|what if|suppose|wonder(?:ing)?)\b/i;
/** These say which version a question asks for, and not of what. */
const TIME_WORDS =
  "current currently latest old previous previously former formerly earlier originally";
/** What is said before a question in the same sentence: "I'm vegetarian, which boxes can I get?" */
const BEFORE_QUESTION =
  /^((?:I|my|we|our)\b.{1,200}?)[,;] (?:and |so |but )?(?:wh(?:at|ich|o|ere|en|y)|how|can|could|would|will|do|does|is|are)\b/i;

export const announcesChange = (sentence: string) => CHANGE.test(sentence);

/** What a sentence tells, and does not ask. Empty if it only asks. */
const omitQuestion = (sentence: string) =>
  isQuestion(sentence) ? (BEFORE_QUESTION.exec(sentence)?.[1] ?? "") : sentence;

/** Lists what each of a text's sentences tells, and leaves out those that only ask. */
export const listTold = (text: string) =>
  splitSentences(text).flatMap((sentence) => omitQuestion(sentence.text) || []);

/** Reads what a question is about, or what one `part` of it is about. */
export function readSubject(question: string, found: Found["terms"], part?: string): Subject {
  const inPart = part === undefined ? undefined : analyse(part);
  const times = analyse(TIME_WORDS);
  const terms = found.filter(
    ({ term }) => !times.includes(term) && (inPart?.includes(term) ?? true),
  );
  const isKey = (word: string) => terms.some(({ term, isKeyTerm }) => isKeyTerm && term === word);
  const words = (inPart ?? analyse(question)).slice(0, MAX_QUESTION_WORDS);
  const pairs = words.slice(1).map((word, at) => [words[at] ?? "", word] as const);
  return { terms, pairs: pairs.filter((pair) => pair.some(isKey)) };
}

/**
 * Finds the sentence that has the most of a subject, among those that say how things are. Every
 * sentence of an assertion, such as a memory, does. Another must sound like a rule or a change, or share a phrase with the
 * question: "We deploy on Mondays" answers "When do we deploy?", and "The deploy is slow" does not.
 */
export function findStatement(
  subject: Subject,
  text: string,
  { isAssertion }: { isAssertion: boolean },
): SubjectStatement | undefined {
  let best: SubjectStatement | undefined;
  let previous: string[] = [];
  const toTerm = (word: string) =>
    subject.terms.find(({ forms }) => forms.includes(word))?.term ?? word;
  for (const { text: whole } of splitSentences(text.slice(0, MAX_CHARACTERS))) {
    const sentence = omitQuestion(whole) || whole;
    const words = analyse(sentence).map(toTerm);
    const own = measureSubject(subject, words);
    const both = measureSubject(subject, [...previous, "", ...words]);
    const coverage = Math.max(own.coverage, both.coverage * WITH_PREVIOUS);
    previous = words;
    if (coverage <= (best?.coverage ?? 0) || isQuestion(sentence)) continue;

    const isChange = announcesChange(sentence);
    const isLasting = (isChange || own.hasPhrase || RULE.test(sentence)) && !PASSING.test(sentence);
    if (isAssertion || isLasting) best = { sentence, coverage, isChange };
  }
  return best;
}

function measureSubject({ terms, pairs }: Subject, words: readonly string[]) {
  const shared = terms.filter(({ term }) => words.includes(term));
  if (!shared.some(({ isKeyTerm }) => isKeyTerm)) return { coverage: 0, hasPhrase: false };

  const joined = ` ${words.join(" ")} `;
  const hasPair = ([a, b]: Subject["pairs"][number]) =>
    joined.includes(` ${a} ${b} `) || joined.includes(` ${b} ${a} `);
  const isTerm = (word: string) => terms.some(({ term }) => term === word);
  const compounds = pairs.filter((pair) => pair.every(isTerm));
  const apart = compounds.filter((pair) => !hasPair(pair)).length / Math.max(compounds.length, 1);
  return {
    coverage: (weigh(shared) / weigh(terms)) * (1 - COMPOUND_SHARE * apart),
    hasPhrase: pairs.some(hasPair),
  };
}

/** In a small project, the word that two statements share is a common one. So each key term weighs at least 1. */
const weigh = (terms: Subject["terms"]) =>
  terms.reduce((sum, { weight, isKeyTerm }) => sum + weight + Number(isKeyTerm), 0);
