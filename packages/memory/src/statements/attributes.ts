import { analyse, splitWords } from "@keelson/retrieval";
import { SHORT_FORMS } from "../text/lexicon.js";
import {
  type AttributeKind,
  GARMENTS,
  isAlternative,
  isName,
  isWord,
  KINDS,
  ONLY,
  ROLES,
  SINGULAR,
} from "./attribute-kinds.js";
import { classifyPlace } from "./places.js";

/*
 * Reads "I moved to Berlin" and "my size is L" as the value of something that its owner has one of
 * at a time, whichever way it is worded.
 */

export interface Attribute {
  /** Whose it is. Empty for the speaker's own. */
  readonly owner: string;
  readonly name: string;
  /** Which one is meant, such as "shoe" for a size. */
  readonly qualifier: string;
  /** As it was written. */
  readonly value: string;
  /** Words of which another statement about it has at least one. */
  readonly cues: string;
}

const WHO =
  "(?!.*(?:n't|\\b(?:never|no longer)) )(?<owner>I|we|(?:the )?(?:user|customer)|(?:my|our|the) \\S+(?: \\S+)??|(?!(?:now|I|we)\\b)\\S+(?: \\S+)??)(?:'m|'re|'ve|'d|'s| am| are| is| have| has| would)?";
const WHOSE = "(?<owner>my|our|the|(?:(?:my|our|the) )?\\S+?'s)";
const IS = "(?: is| are| should be|(?: has)? changed(?: to|[,:] (?:it's|it is))|'s|:| =)";
/** Says when, or how surely, and nothing of the value. */
const ADVERBS =
  /,? \b(?:now(?! on)|nowadays|these days|currently|actually|just|recently|finally|usually|normally|still|again|instead(?! of)|please|btw|by the way|thanks|only|from now on|going forward|(?:as of |since |starting )?(?:today|yesterday|(?:last|this) (?:week(?:end)?|month|year|spring|summer|autumn|fall|winter))|(?:a|an|two|three|a few|a couple of|\d+) (?:day|week|month)s? ago|in (?:january|february|march|april|may|june|july|august|september|october|november|december))\b/gi;
const CONTRAST = /,? (?:not|instead of|rather than|over|from) .*/i;
const GARMENT = new RegExp(`(?: in| for)? (${GARMENTS})(?:e?s)?$`, "i");

type Pattern = readonly [
  name: string | undefined,
  pattern: RegExp,
  isValue: AttributeKind["isValue"],
];
let patterns: Pattern[] | undefined;

function buildPatterns(): Pattern[] {
  const toNounWordings = (nouns: string, qualifier = "(?:\\S+ ){0,3}?") => {
    const thing = `(?<qualifier>${qualifier})(?<noun>${nouns})(?<scope> (?:for|of|in|at|on) \\S+(?: \\S+){0,2}?)?`;
    return [
      `${WHOSE} ${thing}${IS}`,
      `(?:(?:I|we)(?:'ve| have|'d like to| need to| want to)? )?(?:change|update|set|switch|upgrade|downgrade)(?:e?d)? ${WHOSE} ${thing}(?: from .+?)? to`,
      `(?<qualifier>(?=new )${qualifier})(?<noun>${nouns})(?::| is)`,
    ];
  };
  const compile = (wording: string) =>
    new RegExp(`^${wording.replace("WHO", WHO)} (?<value>.+)$`, "i");
  const holder = `^(?<value>\\S+(?: \\S+)?) is ${WHOSE} (?<qualifier>(?:\\S+ ){0,3}?)(?<noun>${ROLES})(?<scope> (?:for|of|on) .+)?$`;
  return [
    ...Object.entries(KINDS).flatMap(([name, { nouns, wordings = [], isValue }]) =>
      [...toNounWordings(nouns), ...wordings].map((one): Pattern => [name, compile(one), isValue]),
    ),
    ...toNounWordings(SINGULAR).map(
      (one): Pattern => [undefined, compile(one), (value) => isName(value) || isAlternative(value)],
    ),
    ...toNounWordings("\\S+", `(?:new )?(?:${ONLY}) (?:\\S+ ){0,2}?`).map(
      (one): Pattern => [undefined, compile(one), (value) => isName(value) || isWord(value)],
    ),
    [undefined, new RegExp(holder, "i"), isName],
  ];
}

/** Reads a clause as the value of an attribute, if it is worded as one. */
export function readAttribute(clause: string): Attribute | undefined {
  const plain = ` ${clause}`
    .replace(ADVERBS, "")
    .replace(/[\s.!,]+$/, "")
    .trim()
    .replace(/^(?=(?:lives?|based) in |works? (?:at|for) |wears? |size \S+$)/i, "I ")
    .replace(/^(?=(?:moved|relocated) to )/i, "We ")
    .replace(/ moved and live in /i, " moved to ");
  patterns ??= buildPatterns();
  for (const [kind, pattern, isValue] of patterns) {
    const found = pattern.exec(plain)?.groups;
    if (!found) continue;
    const { owner = "", noun = "", qualifier = "", scope = "", shipping } = found;
    const said = (found.value ?? "").replace(CONTRAST, "");
    const [ending = "", garment = ""] = (kind === "size" && GARMENT.exec(said)) || [];
    const value = said.slice(0, said.length - ending.length);
    if (!isValue(value) || / (?:and|or|if|when|too|as well)\b/.test(value)) continue;
    // "We moved to Datadog" is worded like a move to a town.
    const isPersonal = /^(?:I|(?:the )?(?:user|customer))$/i.test(owner);
    if (kind === "city" && !isPersonal && /\bmoved\b/i.test(plain) && !classifyPlace(value))
      continue;
    const name = kind ?? toKey(noun);
    // A household shares its home and its plan, but "our address" may be the firm's.
    const isTeams =
      /^(?:we|our|the)$/i.test(owner) &&
      kind !== "plan" &&
      !/^we\b.* (?:live|moved|relocated) /i.test(plain);
    return {
      owner: isTeams ? "team" : toKey(owner),
      name,
      qualifier: toKey([qualifier, scope, garment, shipping ? "shipping" : ""].join(" ")),
      value,
      cues: [name, noun, KINDS[name]?.cues].join(" "),
    };
  }
  return undefined;
}

const UNTELLING =
  /^(?:i|we|my|our|the|s|t|user|customer|new|current|correct|usual|preferred|best|home|full|for|of|in|at|on)$/;
const SYNONYMS: Readonly<Record<string, string>> = {
  favorite: "favourite",
  delivery: "shipping",
  mailing: "shipping",
  surname: "last",
};

/** Equal for two ways of naming one owner, or one qualifier. */
const toKey = (words: string) =>
  splitWords(words)
    .filter((word) => !UNTELLING.test(word))
    .flatMap((word) => analyse(SYNONYMS[word] ?? SHORT_FORMS.get(word) ?? word))
    .sort()
    .join(" ");

const SAME_VALUES: Readonly<Record<string, string>> = {
  small: "s",
  medium: "m",
  large: "l",
  text: "sms",
  call: "phone",
  telephone: "phone",
};

/** Whether one value says no more than the other, as "Berlin" and "Berlin, Germany" do. */
export function isSameValue(a: Attribute, b: Attribute): boolean {
  const toWords = ({ value, name }: Attribute) =>
    name === "email"
      ? [value.toLowerCase()]
      : splitWords(value.replace(/^(?:the|an?) /i, "")).map((word) => SAME_VALUES[word] ?? word);
  const [fewer = [], more = []] = [toWords(a), toWords(b)].sort((x, y) => x.length - y.length);
  const mayOmit = ["city", "name", "plan", "employer", "address", "contact"].includes(a.name);
  return mayOmit ? fewer.every((word) => more.includes(word)) : fewer.join("") === more.join("");
}

/** Whether a value can be one of this attribute's. */
export const fitsAttribute = ({ name }: Attribute, value: string) =>
  (KINDS[name]?.isValue ?? isName)(value);
