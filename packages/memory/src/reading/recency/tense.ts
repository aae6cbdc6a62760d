import { compileWords } from "./compile-words.js";

/**
 * The time that a question is about:
 *
 * - `present`: what holds now. A query with no sign of another time is about that.
 * - `past`: something that happened, or held, at some time.
 * - `former`: what held before things changed.
 */
export type Tense = "present" | "past" | "former";

/* Each list is English, then German, French, Spanish, Portuguese, Italian and Dutch. */

const FORMER = compileWords(
  "(?<!(?:is|are|be|been|was|were|get|got) )used to|use to|previously|formerly|originally|initially|at first|back then",
  "(?:before|earlier)(?=\\W*$)|(?:my|our|the) (?:old|former|previous|original|earlier)(?! (?:conversation|chat|session|discussion))",
  "früher|vorher|zuvor|damals|ursprünglich|auparavant|autrefois|anteriormente|antigamente|in precedenza|vroeger|voorheen",
  "(?:avant|antes|prima)(?=\\W*$)",
);
const PAST = compileWords(
  "did(?:n['’]t)?|was(?:n['’]t)? (?!ist|sind|soll|muss|kann)\\S+|were(?:n['’]t)?|had|ago|happened|ever|history",
  "war|waren|hatten?|wurden?|étai(?:s|t|ent)|avai(?:s|t|ent)|era|eran|eram|fue|foi|había|aveva|hadden",
);
/** "What did we decide?" asks for the decision that stands. */
const PRESENT = compileWords(
  "now|nowadays|current(?:ly)?|latest|still|these days|at the moment",
  "did (?:we|I|you) (?:decide|agree|settle|choose|pick|switch|move)(?! (?:from|away))",
  "jetzt|aktuell\\w*|maintenant|actuel\\w*|ahora|actual(?:mente)?|agora|atual(?:mente)?|adesso|attual\\w*|huidige?",
);
const FIRST = compileWords("original(?:ly)?|initially|at first|ursprünglich");
const SUCCESSOR = /\bbefore ((?:\S+ ){0,4}\S+)\s*$/i;
const OLD_THING =
  /\b(?:my|our|the) (?:old|former|previous|original|earlier) ([\p{L}-]+(?: [\p{L}-]+)?)/iu;
const ASKS_FOR_TIME = /^\W*(?:when|why|how long)\b/i;

/** Reads a question's tense from its words. `periodEnds` are the ends of the periods that it names. */
export function readTense(question: string, periodEnds: readonly number[], now: number): Tense {
  if (periodEnds.length > 0 && periodEnds.every((end) => end <= now)) return "past";
  const isPast = PAST.test(question);
  if (PRESENT.test(question) && !(isPast && ASKS_FOR_TIME.test(question))) return "present";
  if (FORMER.test(question)) return "former";
  return isPast ? "past" : "present";
}

/** Whether a question asks what something took the place of, as "my old address" and "What did we use before bun?" do. */
export const asksForPredecessor = (question: string, tense: Tense) =>
  tense === "former" || (tense === "past" && SUCCESSOR.test(question));

/** Reads "bun" in "What did we use before bun?" */
export const readSuccessor = (question: string) => SUCCESSOR.exec(question)?.[1];

/** Reads "address" in "Did the parcel go to my old address?" */
export const readOldThing = (question: string) => OLD_THING.exec(question)?.[1];

/** Whether a question asks for the first of all versions, and not the one before the latest. */
export const asksForFirst = (question: string) => FIRST.test(question);
