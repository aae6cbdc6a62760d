import { type MemoryType, splitSentences } from "@keelson/memory";

/* A fact, preference or schedule that a user has stated, and that should outlast the conversation. */

export interface UserStatement {
  readonly type: MemoryType;
  readonly text: string;
  /** The exact words of the message that the statement rests on. */
  readonly quote: string;
  /** True if a model found the statement, and not the rules. */
  readonly isSuggested?: boolean;
}

/** A longer message, or one with quoted text, code or markup in it, may be someone else's words pasted in. */
const MAX_MESSAGE = 600;
const PASTED =
  /```|^\s*>|^(?:from|to|subject|sent):|forwarded|<\/?[a-z]|["“][^"”]{40}|\b(?:says?|said|wrote|reads|translate|summari[sz]e|rewrite|proofread)\b[^.\n]{0,60}:|:\s*\n/im;

const LEAD =
  /^(?:(?:and|also|oh|ok(?:ay)?|btw|by the way|fyi|please|just so you know)\b[,:]?\s+)+/i;
const TOLD_TO_KEEP = /^(?:remember|keep in mind|note)(?: that|:)\s+/i;
const LASTING = /^(?:from now on|going forward|in (?:the )?future),?\s+/i;

const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun|week)day";
const RECURS = new RegExp(
  `\\b(?:(?:every|each) (?:other |second |\\d+ )?(?:${WEEKDAY}|day|week|month|quarter|year|morning|evening|night)s?|on ${WEEKDAY}s|(?:daily|weekly|monthly|nightly) (?:at|on))\\b`,
  "i",
);
const CUES: readonly [MemoryType, RegExp][] = [
  ["preference", /^(?:always|never(?! mind)|do(?: not|n['’]?t) ever) \p{L}/iu],
  [
    "preference",
    /^(?:I|we)(?:['’]d)? (?:(?:really |strongly |much |generally )?prefer|(?:always|never) (?:use|want|write|eat|drink|fly|work)) /i,
  ],
  ["fact", /^(?:my name is|I live in|I work (?:at|for|as)|we use|I am based in|I['’]m based in) /i],
  [
    "fact",
    /^(?:my|our) (?:\S+ ){1,3}(?:is (?:called|named|hosted|written in|based in)|runs on|lives in) /i,
  ],
];

/** Marks a sentence that refers to the conversation, is temporary, or is not meant seriously. */
const TRANSIENT =
  /\b(?:this|that|these|those|it|them|here|option|former|latter|(?:first|second|third|last|other) one|today|tonight|tomorrow|yesterday|now|maybe|might|if|suppose|pretend|imagine|kidding)\b|█|\[redacted/i;
const COMPLAINT =
  /^(?:always|never) (?:the|an?|\w+[^s\W]s)\b|\b(?:fails|crashes|breaks|hangs|times out|goes down|errors out)\b/i;
const WISHED = /\b(?:want|need|would|should|could|can|will|used to)\b/i;

const SENSITIVE =
  /\b(?:I (?:have|take|suffer|owe|earn|am on)\b|(?:\d[ -]?){13}|cancer|diabet|hiv\b|epilep|asthma|adhd|autis|depress|anxi|disease|disorder|syndrome|surgery|hospital|prescri|sober|gay\b|lesbian|muslim|jewish|christian|hindu|atheist|allerg|diagnos|therap|medic|pills?\b|insulin|doctor|dialysis|chemo|pregnan|disab|salary|debt|mortgage|loan|bank|credit card|lawyer|court|probation|divorce|church|mosque|synagogue|temple|pray|religio|vot(?:e|ing)\b|passport|visa\b|password|social security|wife|husband|partner|daughter|son\b|kids?\b|mother|father)/i;

/**
 * Whether a text is about health, money, law, family, belief or identity. The learner never stores
 * such a statement by itself: someone has to choose to keep it.
 */
export const hasSensitiveTopic = (text: string) => SENSITIVE.test(text);

/**
 * Picks the lasting facts, preferences and schedules out of a user's message, by rules for English
 * and with no model. The rules are strict, since a missed sentence can still be recalled as a
 * message.
 */
export function extractStatements(message: string): UserStatement[] {
  if (message.length > MAX_MESSAGE || PASTED.test(message)) return [];
  return splitSentences(message).flatMap(({ text: quote }) => {
    const opened = quote.replace(LEAD, "");
    const bare = opened.replace(TOLD_TO_KEEP, "").replace(LASTING, "").replace(LEAD, "");
    if (
      bare.split(/\s+/).length < 3 ||
      /[?:]\W*$/.test(bare) ||
      TRANSIENT.test(bare) ||
      COMPLAINT.test(bare)
    )
      return [];
    const type =
      classifySentence(bare) ??
      (LASTING.test(opened) ? "preference" : TOLD_TO_KEEP.test(opened) && "fact");
    return type ? { type, text: bare.charAt(0).toUpperCase() + bare.slice(1), quote } : [];
  });
}

function classifySentence(sentence: string): MemoryType | undefined {
  const isHabit =
    /^(?:I|we|my|our|the) /i.test(sentence) && RECURS.test(sentence) && !WISHED.test(sentence);
  return isHabit ? "schedule" : CUES.find(([, cue]) => cue.test(sentence))?.[0];
}
