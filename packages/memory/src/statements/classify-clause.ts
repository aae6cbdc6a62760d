import type { MemoryType } from "../model/labels.js";
import { isChoice } from "./assertion-words.js";
import { type Clause, splitClauses, straighten } from "./clauses.js";
import { isFollowUp } from "./follow-ups.js";
import { type Assertion, readAssertion } from "./read-assertion.js";

const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun|week)day";
const RECURS = new RegExp(
  `\\b(?:(?:every|each) (?:other |second |\\d+ )?(?:${WEEKDAY}|day|week|month|quarter|year|morning|evening|night)s?|on ${WEEKDAY}s|(?:daily|weekly|monthly|nightly) (?:at|on))\\b`,
  "i",
);
const WISHED = /\b(?:want|need|would|should|could|can|will)\b/i;

const RULES = [
  /^(?:(?:you (?:should|must)|we (?:should|must)|I (?:want|need) you to|I'd like you to|make sure (?:to|you)|be sure to|let's) )?(?:always|never(?! mind)|do(?: not|n'?t) ever) \p{L}/iu,
  /^(?:in|for|when|whenever|before|after|on) [^,]{2,80},? (?:please )?(?:always|never) (?!\w+(?:ed|[^s]s)\b)\p{L}/iu,
  /^(?:do not|don'?t|stop) .*\b(?:ever again|without (?:asking|checking with me|my (?:permission|approval|ok))|unless I (?:ask|say|tell)|in this (?:repo|repository|project|codebase))\b/i,
  /^use .*\b(?:in this (?:repo|repository|project|codebase)|by default)\W*$/i,
  /^(?!I\b)(?:\S+ ){1,4}(?:should|must) (?:always|never) /i,
  /^(?:whenever|every time|each time|any time) you\b/i,
  /^(?:I|we)(?:(?:'d| would)(?!(?: \w+)? prefer (?:an?|to|the|if|not|something|for) ))? (?:(?:really|strongly|much|generally|usually|now) )?prefer (?!to .* instead\W*$)/i,
  /^(?:I|we) (?:always|never) (?:use|want|write|eat|drink|fly|work|commit|push|merge|deploy|squash|rebase) /i,
];
const FACTS = [
  /^I(?:'m| am)(?: now| an?)* (?:vegetarian|vegan|pescatarian)(?: now)?\W*$/i,
  /^(?:we(?: now| only)? use|this (?:repo|repository|project|codebase) uses) (?!the |an? )/i,
  /^(?:my|our) (?:\S+ ){1,3}(?:is (?:called|named|hosted|written in|based in)|runs on|lives in) /i,
];
const SWITCH =
  /^(?:I|we)(?:'ve|'re|'m| have| are| am)?(?: just| now| recently| finally)? (?:(?:switched|switching|moved|moving|migrated|changed)\b.*\bto|replaced|using|use|on) /i;
/** Says that something is different now, and does not ask for a change to the work in hand. */
const REPORTS_CHANGE =
  /^(?:I|we|my|our|the|you (?:don'?t|do not|no longer)|no need|stop \w+ing|let's (?:switch|move) |use .* now\b)|\bany ?more\b|^\S+(?: \S+){0,2} (?:is|are|has|moved|changed)\b/i;

/** Points at something in the conversation, which a memory would not have. */
const POINTING =
  /\b(?:this|these|those)\b(?! (?:repo|repository|project|code ?base|monorepo|machine|days|week|month|year)\b)|^(?:\S+ ){0,3}(?:it|them|(?<!sure |check |ensure )that(?! (?:is|are|was|were|ha(?:s|ve)|you|I|we) ))\b|\b(?:here|option|former|latter|(?:first|second|third|last|other) one|the above|prefer the \w+ one|my (?:\w+ ){1,3}one\W*$)\b|█|\[redacted|:\W*$/i;
const COMPLAINT =
  /^(?:always|never) (?:the|an?|seen|been|heard|had|got(?:ten)?|happy|glad|good|great|nice|ever|again|\w+[^s\W]s|\w+[^e\W]ed)\b|^(?!.*\b(?:if|when|whenever)\b).*\b(?:fails|crashes|breaks|hangs|times out|goes down|errors out)\b/i;

const PLEASANTRY = /^(?:let me know|I'll|I will|I hope|hope|looking forward)\b/i;

const RULE_WORD =
  /\b(?:always|never|must|don['’]?t|do not|avoid|from now on|going forward|whenever|prefer|use|switched|moved|migrated)\b/i;
const ORDER = /^(?:(?:you )?(?:do not|don'?t|must)|avoid|use|prefer) /i;

/** Whether a text that someone chose to keep tells its reader how to work. */
export const isWordedAsRule = (text: string) =>
  RULE_WORD.test(text) &&
  splitClauses(text.slice(0, 600)).some(
    (clause) =>
      clause.kept === "rule" ||
      [ORDER, ...RULES].some((cue) => cue.test(straighten(clause.text))) ||
      classifyClause(clause)?.type === "decision",
  );

/** A rule that was stored with no type is a `fact`, so its wording counts as well as its type. */
export const statesRule = ({ type, text }: { type: MemoryType; text: string }) =>
  type === "preference" || isWordedAsRule(text);

interface ClauseKind {
  readonly type: MemoryType;
  readonly mustReplace?: boolean;
  readonly isFollowUp?: boolean;
}

/** Says what kind of memory a clause makes, if it is meant to last. */
export function classifyClause(clause: Clause): ClauseKind | undefined {
  if (!clause.holds) return undefined;
  const text = straighten(clause.text);
  if (isFollowUp(clause)) return { type: "fact", mustReplace: true, isFollowUp: true };
  const assertion = readAssertion(clause);
  if (!assertion) return undefined;
  if (assertion.stance === "withdrawal")
    return { type: "episode", mustReplace: !/\brule\b/i.test(text) };
  if (assertion.stance === "permission")
    return clause.kept && !POINTING.test(text)
      ? { type: "preference" }
      : { type: "episode", mustReplace: true };
  if (
    text.split(/[\s']+/).length < (clause.kept ? 2 : 3) ||
    POINTING.test(text) ||
    COMPLAINT.test(text) ||
    PLEASANTRY.test(text)
  )
    return undefined;

  const type = findLastingType(text, assertion);
  if (type) return { type };
  if (!clause.isChange || !REPORTS_CHANGE.test(text)) return undefined;
  return { type: assertion.stance === "denial" ? "episode" : "fact", mustReplace: true };
}

function findLastingType(
  text: string,
  { clause, attribute, stance, words }: Assertion,
): MemoryType | undefined {
  if (/^(?:I|we|my|our|the) /i.test(text) && RECURS.test(text) && !WISHED.test(text))
    return "schedule";
  if (RULES.some((cue) => cue.test(text))) return "preference";
  // "I'd like to change the size to 8" is about an order.
  const isSpeakers =
    attribute?.owner === "team" ? /^(?:we|our)\b/i : /^(?:I|we|our)\b|\b(?:my|me)\b|^new /i;
  const isAsked =
    /^(?:payment|seat)$/.test(attribute?.name ?? "") && /^\w+(?:'d| would) /.test(text);
  if (attribute && stance === "statement" && isSpeakers.test(text) && !isAsked)
    return ["contact", "language", "nickname"].includes(attribute.name) ? "preference" : "fact";
  if (clause.kept) return clause.kept === "rule" ? "preference" : "fact";
  const namesTool = words.some(
    (word) => isChoice(word) && !word.denied && /^(?:to|use|using|on)$/.test(word.before),
  );
  if (clause.isChange && SWITCH.test(text) && namesTool) return "decision";
  return FACTS.some((cue) => cue.test(text)) ? "fact" : undefined;
}
