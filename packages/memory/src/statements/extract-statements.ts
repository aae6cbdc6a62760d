import type { MemoryType } from "../model/labels.js";
import { removePersonalCue } from "../scopes/personal-statements.js";
import { splitSentences } from "../text/sentences.js";
import { classifyClause, isWordedAsRule } from "./classify-clause.js";
import { splitClauses } from "./clauses.js";
import { selectOwnLines } from "./own-words.js";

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
/** Kept as it was worded, this would be an order that a model might carry out again. */
const UPDATE =
  /^(?:I(?:['’]d like| need| want) to )?(?:change|update|set) my (\S+(?: \S+){0,2}?)(?: from .+?)? to /i;
const OWN_VOICE = /\b(?:I|we|my|our|please|from now on|going forward|remember|btw|also)\b/i;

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
  const found = splitSentences(
    selectOwnLines(message)
      .filter(({ place }) => place !== "block")
      .map(({ text }) => text)
      .join("\n"),
  ).flatMap(({ text: quote }) => {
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
  const clauses = selectOwnLines(message).flatMap(({ text, place }) =>
    splitClauses(text).map((clause) => ({ clause, place })),
  );
  for (const { clause, place } of clauses) {
    const isListed = place === "rules" && /^(?:[-*•]|\d+[.)]) /.test(clause.sentence);
    const kind = classifyClause(isListed ? { ...clause, kept: "rule" } : clause);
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
      text: (words.charAt(0).toUpperCase() + words.slice(1)).replace(UPDATE, "My $1 is "),
      quote,
      key: isFirst ? sentence : `${sentence} ${words}`,
      isChange,
      mayBePasted:
        place === "block" ||
        ((place === "after" || message.length > MAX_TYPED) &&
          !isListed &&
          !OWN_VOICE.test(sentence)),
    });
    if (found.length === MAX_STATEMENTS) break;
  }
  return found;
}
