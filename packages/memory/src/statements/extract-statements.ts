import type { MemoryType } from "../model/labels.js";
import { removePersonalCue } from "../scopes/personal-statements.js";
import { splitSentences } from "../text/sentences.js";
import { type Clause, splitClauses, straighten } from "./clauses.js";
import { isChoice } from "./compare-assertions.js";
import { isFollowUp } from "./follow-ups.js";
import { selectOwnLines } from "./own-words.js";
import { type Assertion, readAssertion } from "./read-assertion.js";

/** Something that a user has stated, and that should outlast the conversation. */
export interface UserStatement {
  /** A withdrawal is an `episode`: it ends a rule, and is not one itself. */
  readonly type: MemoryType;
  readonly text: string;
  /** The exact words of the message that the statement rests on. */
  readonly quote: string;
  /** Tells it from the message's other statements. By default, its quote does. */
  readonly key?: string;
  /** The words around it announce a change. */
  readonly isChange?: boolean;
  /** It is worth keeping only if it replaces something. */
  readonly mustReplace?: boolean;
  /** Nothing shows that it is not part of a pasted text. */
  readonly mayBePasted?: boolean;
  /** It was said for all of the speaker's projects. */
  readonly isPersonal?: boolean;
  /** It only makes sense after what was said before, as "actually it's L now" does. */
  readonly isFollowUp?: boolean;
}

const MAX_STATEMENTS = 20;
/** A longer message may hold pasted text with nothing to mark it. */
const MAX_TYPED = 600;
const OWN_VOICE = /\b(?:I|we|my|our|please|from now on|going forward|remember|btw|also)\b/i;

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
  /^(?:whenever|every time|each time|any time) you\b/i,
  /^(?:I|we)(?:'d| would)? (?:(?:really|strongly|much|generally|usually|now) )?prefer /i,
  /^(?:I|we) (?:always|never) (?:use|want|write|eat|drink|fly|work|commit|push|merge|deploy|squash|rebase) /i,
];
const FACTS = [
  /^(?:we(?: now| only)? use|this (?:repo|repository|project|codebase) uses) (?!the |an? )/i,
  /^(?:my|our) (?:\S+ ){1,3}(?:is (?:called|named|hosted|written in|based in)|runs on|lives in) /i,
];
const SWITCH =
  /^(?:I|we)(?:'ve|'re|'m| have| are| am)?(?: just| now| recently| finally)? (?:(?:switched|switching|moved|moving|migrated|changed)\b.*\bto|replaced|using|use|on) /i;
/** Says that something is different now, and does not ask for a change to the work in hand. */
const REPORTS_CHANGE =
  /^(?:I|we|my|our|the|you (?:don'?t|do not|no longer)|no need|stop using|let's (?:switch|move) |use .* now\b)|\bany ?more\b|^\S+(?: \S+){0,2} (?:is|are|has|moved|changed)\b/i;

/** Points at something in the conversation, which a memory would not have. */
const POINTING =
  /\b(?:this|these|those)\b(?! (?:repo|repository|project|code ?base|monorepo|machine|days|week|month|year)\b)|^(?:\S+ ){0,3}(?:it|them|(?<!sure |check |ensure )that)\b|\b(?:here|option|former|latter|(?:first|second|third|last|other) one|the above)\b|█|\[redacted|:\W*$/i;
const COMPLAINT =
  /^(?:always|never) (?:the|an?|seen|been|heard|had|\w+[^s\W]s|\w+[^e\W]ed)\b|^(?!.*\b(?:if|when|whenever)\b).*\b(?:fails|crashes|breaks|hangs|times out|goes down|errors out)\b/i;

/**
 * Picks the lasting facts, rules, changes and withdrawals out of a user's message, by rules for
 * English and with no model. The rules are strict, since a missed sentence can still be recalled as
 * a message.
 */
export const extractStatements = (message: string): UserStatement[] =>
  findStatements(message).filter(({ mustReplace }) => !mustReplace);

/** Whether there may be anything to learn from a message. */
export const hasStatements = (message: string) => findStatements(message).length > 0;

/** Like `extractStatements`, with those that count only if they replace something. */
export function findStatements(message: string): UserStatement[] {
  const personal = findPersonalStatements(message);
  const isPersonal = ({ quote }: UserStatement) =>
    personal.some((one) => one.quote.includes(quote));
  return [...classifyClauses(message).filter((one) => !isPersonal(one)), ...personal];
}

/** Such a statement reaches every project, so in a long message it is always taken as perhaps pasted. */
function findPersonalStatements(message: string): UserStatement[] {
  if (!/project|repo|code ?base/i.test(message)) return [];
  const found = splitSentences(selectOwnLines(message).join("\n")).flatMap(({ text: quote }) => {
    const bare = removePersonalCue(quote);
    if (bare === undefined || !message.includes(quote)) return [];
    const plain = classifyClauses(bare);
    const isRule =
      plain.length === 0 && (isWordedAsRule(bare) || /^I (?:use|want|like) /.test(bare));
    return (isRule ? classifyClauses(`From now on, ${bare}`) : plain).map((said) => ({
      ...said,
      quote,
      key: `${quote} ${said.text}`,
      isPersonal: true,
      mayBePasted: message.length > MAX_TYPED,
    }));
  });
  return found.slice(0, MAX_STATEMENTS);
}

function classifyClauses(message: string): UserStatement[] {
  const found: UserStatement[] = [];
  for (const clause of splitClauses(selectOwnLines(message).join("\n"))) {
    const kind = classifyClause(clause);
    if (!kind) continue;
    const { sentence, isChange } = clause;
    const words = kind.type === "preference" ? clause.withReason : clause.text;
    // A subject that was carried over from the clause before is not among the message's words.
    const own = [words, words.replace(/^\S+ /, ""), words.slice(0, -1)].find((one) =>
      sentence.includes(one),
    );
    const isFirst = !found.some(({ key }) => key === sentence);
    const quote =
      sentence.endsWith(words) && sentence.length - words.length < 30 && isFirst
        ? sentence
        : (own ?? sentence);
    if (!message.includes(quote)) continue;
    found.push({
      ...kind,
      text: words.charAt(0).toUpperCase() + words.slice(1),
      quote,
      key: isFirst ? sentence : `${sentence} ${words}`,
      isChange,
      mayBePasted: message.length > MAX_TYPED && !OWN_VOICE.test(sentence),
    });
    if (found.length === MAX_STATEMENTS) break;
  }
  return found;
}

const RULE_WORD =
  /\b(?:always|never|must|don['’]?t|do not|avoid|from now on|going forward|whenever|prefer|use)\b/i;
const ORDER = /^(?:(?:you )?(?:do not|don'?t|must)|avoid|use|prefer) /i;

/** Whether a text that someone chose to keep tells its reader how to work. */
export const isWordedAsRule = (text: string) =>
  RULE_WORD.test(text) &&
  splitClauses(text.slice(0, MAX_TYPED)).some(
    (clause) =>
      clause.kept === "rule" || [ORDER, ...RULES].some((cue) => cue.test(straighten(clause.text))),
  );

type Kind = Pick<UserStatement, "type" | "mustReplace" | "isFollowUp">;

function classifyClause(clause: Clause): Kind | undefined {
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
    text.split(/\s+/).length < (clause.kept ? 2 : 3) ||
    POINTING.test(text) ||
    COMPLAINT.test(text)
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
  if (attribute && stance === "statement" && /^(?:I|we|our)\b|\b(?:my|me)\b|^new /i.test(text))
    return ["contact", "language", "nickname"].includes(attribute.name) ? "preference" : "fact";
  if (clause.kept) return clause.kept === "rule" ? "preference" : "fact";
  const namesTool = words.some(
    (word) => isChoice(word) && !word.denied && /^(?:to|use|using|on)$/.test(word.before),
  );
  if (clause.isChange && SWITCH.test(text) && namesTool) return "decision";
  return FACTS.some((cue) => cue.test(text)) ? "fact" : undefined;
}
