import { splitSentences } from "../text/sentences.js";

/* Cuts English sentences into clauses, and tells those that say what holds now from the rest. */

export interface Clause {
  /** Its words, without a lead-in or a reason. */
  readonly text: string;
  /** The same, with the reason that followed. */
  readonly withReason: string;
  /** The sentence that it is part of. */
  readonly sentence: string;
  /** What its lead-in asks for: to remember a fact, or to keep to a rule. */
  readonly kept?: "fact" | "rule";
  /** It says that something has changed. */
  readonly isChange: boolean;
  /** False for a question, a supposition, someone else's words, the past, or one occasion. */
  readonly holds: boolean;
}

/** This also bounds the work of every pattern that reads a clause. */
const MAX_SENTENCE = 400;

const LEAD =
  /^(?:(?:[-*•]|\d{1,2}[.)]) +|(?:and|also|but|so|oh|ah|ok(?:ay)?|hi|hey|hello|hi there|thanks|thank you|sorry|oops|wait|well|yes|yeah|yep|great|btw|by the way|fyi|ps|please|pls|just so you know|just to let you know|for the record|heads[- ]up|good news|one more thing|actually|important|reminder)\b[,:!]?(?: [-–—])?\s+|(?:no|nope|correction|(?:quick |small )?update|change of plans?|on second thoughts?|scratch that|decision)(?:[,:]| [-–—])\s+)/i;
const KEEP_FACT =
  /^(?:remember|keep in mind|bear in mind|note|don't forget)(?: that|[:,]|(?= (?:I|my|we|our)\b))\s+/i;
const LASTING =
  "from now on|from here on(?: out)?|going forwards?|moving forward|in (?:the )?future|as a (?:general )?rule|for (?:all )?future (?:reference|sessions|work|orders)";
const KEEP_RULE = new RegExp(
  `^(?:(?:${LASTING})[,:]?|(?:new |house |standing |general |one )?rule:|remember(?: to)?(?= always| never))\\s+`,
  "i",
);
const KEEP_RULE_AT_END = new RegExp(`\\b(?:${LASTING})(?:,? please)?\\W*$`, "i");
/** A request that is only worded as a question. */
const POLITE =
  /^(?:can|could|would|will) you (?:please )?(?=always |never |remember that |(?:change|update) my |forget the rule|.*\bfrom now on)/i;

/** Verbs that lead to a new value with "to". */
export const CHANGED_TO =
  "moved|changed|switched|migrated|renamed|updated|set|bumped|raised|lowered|increased|decreased|reduced|cut|extended|shortened|upgraded|downgraded|pushed|postponed|rescheduled|grown|(?:went|gone) (?:up|down)";
const CHANGE =
  /\b(?:now(?! on)|nowadays|these days|instead|any ?more|no longer|actually|correction|update:|scratch that|change of plan|switch(?:ed|ing)?|mov(?:ed|ing)|migrat(?:ed|ing)|relocated|changed|replaced|(?:up|down)graded|bumped|raised|lowered|increased|reduced|renamed|extended|shortened|postponed|rescheduled|dropped|ditched|got rid of|gave up|we removed|is gone|you can skip|cancell?ed|stopped|stop \w+ing|no more|(?:my|our|the) new|(?:change|update) my)\b|^\s*(?:I'm |I am )?back to /i;

const QUESTION =
  /\?[\s"')!]*$|^(?:what|why|how|who|where|which|should|shall|is|are|does|did|(?:do|can|could|would|will|have) (?:I|we|you))\b/i;
const SUPPOSED =
  /^(?:if|unless|once|when|say|assuming) (?:I|we)\b|\bif (?:I|we) (?:ever |were|had|\w+ed\b)|\b(?:what if|suppose|pretend|imagine|hypothetical\w*|maybe|perhaps|probably|might|(?:I|we) (?:may|could|think|guess)|(?:should|will|'ll) (?:move|switch|migrate|change|upgrade)|would(?! (?:prefer|rather|like))|thinking (?:of|about)|considering|(?:plan|planning|hope|hoping|want|going|about) to (?:move|switch|migrate|change|upgrade)|I wish|wonder\w*|not sure|kidding|joking|for example|next (?:week|month|year|quarter|sprint)|soon|some ?day|eventually)\b/i;
const IN_JEST = /^(?:\S+ ){0,2}(?:kidding|joking|jk)\b/i;
const REPORTED =
  /\b(?:says|(?<!\bI )said|told (?:me|us)|claims|thinks|suggest(?:s|ed)|according to)\b/i;
const ONE_OCCASION =
  /\b(?:for now|right now|just now|for the (?:moment|time being|weekend|week|summer|winter|holidays?)|(?<!\b(?:ke(?:ep|pt)|retain|store|valid|last|cache|hold|wait)\w* .*)for (?:a|one|two|three|a few|\d+) (?:day|week|month|bit|while)s?|if (?:(?:that's|it's|at all) )?possible|(?:this|that) (?:time|once|one)|just once|temporarily|temporary (?:address|number|rule|change)|tonight|tomorrow|until (?:\w+day|next|the end)|(?:for|in|on|with|during) (?:this|that|today's|the next|my next) (?!repo|project|code ?base|monorepo|team|company|account|machine)\w+)/i;
/** These date a change, and limit anything else. */
const THESE_DAYS = /\b(?:today|yesterday|this (?:week|weekend|morning|afternoon|sprint))\b/i;
const CHANGED =
  /\b(?:moved|switched|migrated|changed|upgraded|downgraded|joined|started|as of|starting|from today)\b/i;
const PAST =
  /\b(?:(?<!\b(?:is|are|be|get) )used to|previously|formerly|originally|back (?:then|when|in)|years ago|(?:in|until) (?:19|20)\d\d|as a (?:kid|child|student))\b|^(?:\S+ ){1,4}?(?:was|were|had|lived|worked|wore|(?<!\b(?:is|are|be) )used|preferred(?= \w+\W*$)|tried|almost|nearly)\b(?! (?:changed|moved|raised|lowered|bumped|renamed|\w+(?:creased|graded)|reduced|extended|shortened|postponed|rescheduled)\b)/i;

const REASON =
  /,? (?:because|since|as (?=(?:it|they)\b)|so that|due to|otherwise)\b.*|(?<!changed)(?:[,;:]| [-–—]) (?:it|they|that|which)(?:'s|'re)? .*|(?<=^back to [^,]+), .*|(?<=\bmoved .*) (?:with|for) (?:my|our|a new|work)\b.*| \(.*\)\W*$/i;
const BOUNDARY =
  /;\s+(?!use )|(?:,? (?:and|but|so)|,| [-–—]) (?=(?:now |also )?(?:I|my|we|our)\b)|(?:,? (?:so|but)|,| [-–—]) (?=please |you can |forget )| so (?=no )|,? and (?=(?:always|never|live|work|wear) )/i;
/** What follows is a sentence of its own: a question, a request, or a rule. */
const FULL_BOUNDARY =
  /(?<=\w \S{1,40}(?<!\bthat|now on|forward|future))(?:(?:,| [-–—]) (?:and |so |but )?(?=(?:can|could|would|will) (?:you|I|we) |(?:where|what|how|why|do you|is there|are there) |(?:which|when|who|does|is|are) .*\?$)|,? (?:(?:and|so|but) )?(?=(?:from now on|going forward),? (?!please\W*$)\w)(?<=(?:,|and|so|but) )|, so (?!that )|,? but (?=this|that|the ))/i;
/** "We moved to bun, update the lockfile." */
const AFTER_SWITCH =
  /(?<=\b(?:moved|switched|migrated) to \S{1,40}(?: now)?)(?:,| [-–—]) (?!not |instead |rather |right\b|ok|yes|no\b)(?=[a-z]+ )/;
const ABBREVIATED = /\b(?:st|ave|rd|dr|apt|mr|mrs|ms|e\.g|i\.e|vs)\. $/i;
const OPENING =
  /^(?:I|my|we|our|can|could|please|thanks?|the|it|also|where|what|how|always|never)\b/i;
/** What follows these depends on them, and so is not cut off. */
const CONDITIONAL = /^(?:if|when|whenever|before|after|for|in|on|at|unless|while)\b/i;

/** Reads the clauses of a text, in order. A very long sentence is one clause that does not hold. */
export const splitClauses = (text: string): Clause[] =>
  listSentences(text).flatMap((sentence, at, all) =>
    splitSentence(sentence, IN_JEST.test(all[at + 1] ?? "")),
  );

/** Keeps "12 Oak St. Apt 4" in one sentence. */
function listSentences(text: string): string[] {
  const spans: { start: number; end: number }[] = [];
  for (const { start, end, text: piece } of splitSentences(text)) {
    const last = spans.at(-1);
    const goesOn =
      last && ABBREVIATED.test(text.slice(Math.max(start - 8, 0), start)) && !OPENING.test(piece);
    if (goesOn) last.end = end;
    else spans.push({ start, end });
  }
  return spans.map(({ start, end }) => text.slice(start, end));
}

function splitSentence(sentence: string, isJest: boolean): Clause[] {
  if (sentence.length > MAX_SENTENCE)
    return [{ text: sentence, withReason: sentence, sentence, isChange: false, holds: false }];
  const { rest } = removeLead(sentence);
  const isGoverned = CONDITIONAL.test(rest) || SUPPOSED.test(rest) || REPORTED.test(rest);
  const parts = isGoverned
    ? [sentence]
    : sentence.split(FULL_BOUNDARY).flatMap((part) => part.split(AFTER_SWITCH));
  return parts.flatMap((part) => splitPart(part, sentence, isJest));
}

/** Splits a part of a sentence whose clauses are all asked, all supposed or all asserted. */
function splitPart(whole: string, sentence: string, isJest: boolean): Clause[] {
  const { rest, kept, lead } = removeLead(whole);
  const plain = straighten(rest);
  // A rule may speak of anything, as in "never change what was generated".
  const isRule =
    (kept === "rule" || /^(?:always|never) /i.test(plain)) &&
    !/^(?:maybe|perhaps|I|we)\b|kidding|joking/i.test(plain);
  const doubts = isRule ? [QUESTION, ONE_OCCASION] : [QUESTION, ONE_OCCASION, SUPPOSED, REPORTED];
  const isAsserted = !isJest && !doubts.some((cue) => cue.test(plain));
  const parts = CONDITIONAL.test(rest) ? [rest] : rest.split(BOUNDARY);
  return parts.map((part) => {
    const own = removeLead(part);
    // "I live in Oslo and work at Acme" has one subject for both.
    const subject = /^(?:live|work|wear) /i.test(own.rest) && /^(?:I|we) /i.exec(rest)?.[0];
    const withReason = (subject || "") + own.rest;
    const text = withReason.slice(0, REASON.exec(straighten(withReason))?.index);
    const words = straighten(text);
    const isPassing = THESE_DAYS.test(words) && !CHANGED.test(words);
    return {
      text,
      withReason,
      sentence,
      kept: own.kept ?? kept ?? (KEEP_RULE_AT_END.test(text) ? "rule" : undefined),
      isChange: CHANGE.test(`${lead} ${words}`),
      holds: isAsserted && !isPassing && (isRule || !PAST.test(words)),
    };
  });
}

/** Makes apostrophes plain, and keeps every offset. */
export const straighten = (text: string) => text.replaceAll("’", "'");

function removeLead(sentence: string) {
  let rest = sentence;
  let lead = "";
  let kept: Clause["kept"];
  for (;;) {
    const plain = straighten(rest);
    const cue = [KEEP_RULE, KEEP_FACT, POLITE, LEAD].find((one) => one.test(plain));
    const [found] = cue?.exec(plain) ?? [];
    if (!found) return { rest, kept, lead };
    if (cue === KEEP_RULE) kept = "rule";
    if (cue === KEEP_FACT) kept ??= "fact";
    lead += found;
    rest = rest.slice(found.length);
    if (cue === POLITE) rest = rest.replace(/\?$/, ".");
  }
}
