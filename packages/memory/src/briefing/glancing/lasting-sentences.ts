import type { Item } from "../../reading/item.js";
import { BLOCK } from "../../redacting/phrases.js";
import { splitSentences } from "../../text/sentences.js";

/** A sentence that may still hold: one that says how to work, one that explains something, or any other statement. */
export interface LastingSentence {
  readonly text: string;
  readonly kind: "rule" | "finding" | "statement";
}

const MAX_READ = 8000;
const MAX_SENTENCE = 400;
const MIN_FRAGMENT = 80;

/** How a check came out, which the next edit may make untrue. */
const CHECK_RESULT = new RegExp(
  [
    String.raw`\b(?:tests?|specs?|suites?|checks?|lint\w*|builds?|CI|pipeline|everything|all)\b[^.]{0,60}\b(?:pass(?:es|ed|ing)?|fail(?:s|ed|ing)?|succeed(?:s|ed)|successful|green|red|clean|compiles|works?|good)\b`,
    String.raw`\b(?:passing|failing|green) (?:tests?|builds?)\b|\b\d+ (?:issues|errors|warnings|failures|passed|failed)\b`,
    String.raw`\b(?:tests?|testes|pruebas|build)\b[^.]{0,60}\b(?:grün|bestanden|laufen|passent|verts?|pasan|passano|passa[mr]|slagen|groen)`,
    "[✓✅❌]",
  ].join("|"),
  "i",
);
const PROGRESS =
  /\b(?:currently|right now|at the moment|for now|so far|not yet|in progress|uncommitted|unstaged|up to date|ready (?:to|for)|successfully)\b/i;
const CONDITION = /\b(?:if|unless|when|whenever|only)\b/i;
/** Even with its reason, this is about the work of that moment. */
const UNDER_WAY =
  /\b(?:is|are) (?:still |now )?(?:failing|passing|done|complete)\b|\bmy (?:changes?|edits?)\b|^(?:the )?(?:tests?|build) failed\b/i;
/** What the speaker is doing or has just done, or wants done now. */
const NARRATION =
  /^(?:(?:ok(?:ay)?|good|great|perfect|yes|no|so|now|first|next|then|also|but|and|actually|wait)\b\W{0,3})*(?:let me|let['’]s|I['’](?:ll|m|d)|I (?:will|need|should|can|see|want|think|feel|wonder|have|also)|we (?:need|should|could|can)|(?:can|could|would) (?:you|we)|please|here(?:['’]s| is| are)|now|or|looking at|done|fixed and|added|updated|removed|created|committed|pushed)\b/i;
const COMMAND =
  /^(?:add|change|check|commit|create|fix|implement|make|push|remove|rename|review|run|update|write) /i;
/** It may be a standing choice, or only hold for one task. */
const CHOICE = /\b(?:let['’]?s|we(?:['’]ll| will)) (?:use|switch|keep|drop)\b/i;
/** The start of a sentence that needs the one before it. */
const REFERS_BACK =
  /^\W*(?:it|this|that|(?:the )?(?:root )?(?:cause|culprit|fix|issue|problem|reason))\b/i;
const RULE =
  /(?:^|\b(?:please|you should|we|and|but) )(?:always|never)\b(?! mind)|\b(?:from now on|going forward|(?:I|we) prefer|don['’]?t ever|ab jetzt|ab sofort|désormais|dorénavant|a partir de (?:ahora|agora)|d['’]ora in poi|voortaan|vanaf nu)\b/i;
const DECISION =
  /\b(?:let['’]?s (?:go with|stick with)|(?:we|I)(?:['’]ve| have)? (?:decided|agreed|chose|settled on)|we(?:['’]ll| will) (?:go with|stick with)|we(?:['’]ve| have)? (?:moved|switched|migrated) to|^\W*decision:|entschieden|décidé|decidi(?:do|mos)|deciso|besloten)/i;
const EXPLANATION =
  /\b(?:because|root cause|caused by|due to|the (?:cause|culprit|fix|bug|issue|problem|reason|workaround) (?:is|was)|turn(?:s|ed) out|by design|only works|(?:does not|doesn['’]t) (?:support|respect|work)|weil|Ursache|parce qu|porque|perché|omdat)/i;

/** Whether a text only says how things stood at one moment. What a person chose to remember may be a state that lasts. */
export function isPassingState(text: string, isDeliberate = false): boolean {
  if ([RULE, DECISION].some((cue) => cue.test(text))) return false;
  if (UNDER_WAY.test(text)) return true;
  if (EXPLANATION.test(text) || CONDITION.test(text)) return false;
  return CHECK_RESULT.test(text) || (!isDeliberate && PROGRESS.test(text));
}

function classifySentence(text: string, { kind, role }: Item): LastingSentence["kind"] | undefined {
  if (text.length > MAX_SENTENCE || /^[#|<]|[?:]\W*$/.test(text) || text.includes(BLOCK))
    return undefined;
  if (DECISION.test(text) || (role !== "assistant" && RULE.test(text))) return "rule";
  if (isPassingState(text, kind === "passage")) return undefined;
  if (kind === "passage") return "statement";
  if (role === "user" && CHOICE.test(text)) return "finding";
  if (NARRATION.test(text)) return undefined;
  if (EXPLANATION.test(text)) return "finding";
  // An item of a list has no full stop, and says little by itself.
  const isWhole = /[.!。]\W{0,3}$/.test(text) || text.length > MIN_FRAGMENT;
  return isWhole && !COMMAND.test(text) ? "statement" : undefined;
}

/** Lists what is worth repeating of a message or a passage, which leaves out questions, code, narration and passing states. */
export function listLastingSentences(item: Item): LastingSentence[] {
  const prose = item.text.slice(0, MAX_READ).replace(/```.*?(?:```|$)/gs, "");
  return splitSentences(prose).flatMap((sentence, at, all) => {
    const text = sentence.text.replace(/^(?:[-*>]|\d+\.) +/, "");
    const kind = classifySentence(text, item);
    if (!kind) return [];
    const before = all[at - 1];
    const needsSymptom =
      kind === "finding" &&
      REFERS_BACK.test(text) &&
      before &&
      prose.slice(before.end, sentence.start) === " " &&
      before.text.length + text.length < MAX_SENTENCE &&
      (classifySentence(before.text, item) || /\bfailed\b/.test(before.text));
    return { text: needsSymptom ? `${before.text} ${text}` : text, kind };
  });
}
