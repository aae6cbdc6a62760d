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
const IS = "(?: is| are| should be|(?: has)? changed(?: to|[,:](?: it's| it is)?)|'s|:| =)";
/** Says when, or how surely, and nothing of the value. */
const ADVERBS =
  /,? \b(?:now(?! on)|nowadays|these days|currently|actually|just|recently|finally|always|usually|normally|still|again|instead(?! of)|please|btw|by the way|thanks|only|from now on|going forward|(?:as of |since |starting )?(?:today|yesterday|(?:last|this) (?:week(?:end)?|month|year|spring|summer|autumn|fall|winter))|(?:a|an|two|three|a few|a couple of|\d+) (?:day|week|month)s? ago|in (?:january|february|march|april|may|june|july|august|september|october|november|december))\b/gi;
/** Without one of these, "call me" asks for one call. */
const STANDING = /\b(?:always|from now on|going forward|rather|prefer|instead of)\b/i;
const CONTRAST = /,? (?:not|instead of|rather than|over|from) .*/i;
const GARMENT = new RegExp(`(?: in| for)? (${GARMENTS})(?:e?s)?$`, "i");

type Pattern = readonly [
  name: string | undefined,
  /** A part of the pattern, which is tried first: compiling all the patterns takes a tenth of a second. */
  hint: RegExp,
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
  const toPatterns = (
    name: string | undefined,
    hint: string,
    wordings: string[],
    isValue: Pattern[3],
  ) => {
    const quick = new RegExp(hint, "i");
    return wordings.map((one): Pattern => [name, quick, compile(one), isValue]);
  };
  return [
    ...Object.entries(KINDS).flatMap(([name, { nouns, wordings = [], isValue }]) => [
      ...toPatterns(name, nouns, toNounWordings(nouns), isValue),
      ...wordings.flatMap((one) => toPatterns(name, one.replace("WHO", ""), [one], isValue)),
    ]),
    ...toPatterns(
      undefined,
      SINGULAR,
      toNounWordings(SINGULAR),
      (value) => isName(value) || isAlternative(value),
    ),
    ...toPatterns(
      undefined,
      ONLY,
      toNounWordings("\\S+", `(?:new )?(?:${ONLY}) (?:\\S+ ){0,2}?`),
      (value) => isName(value) || isWord(value),
    ),
    [undefined, new RegExp(ROLES, "i"), new RegExp(holder, "i"), isName],
  ];
}

/** Leaves out the words that say when or how surely, and the closing punctuation. */
export const removeAdverbs = (clause: string) =>
  ` ${clause}`
    .replace(ADVERBS, "")
    .replace(/[\s.!,]+$/, "")
    .trim();

/** Reads a clause as the value of an attribute, if it is worded as one. */
export function readAttribute(clause: string): Attribute | undefined {
  const plain = removeAdverbs(clause)
    .replace(
      /^(?=(?:lives?|based) in |works? (?:at|for) |(?:wear|drive|prefer)s? |size \S+$)/i,
      "I ",
    )
    .replace(/^I(?: have|'ve got| got) a (new [a-z -]+)[,:] (?:it's )?/i, "My $1 is ")
    .replace(/^(?=new (?:number|phone|e-?mail|address)\b)/i, "My ")
    .replace(/^(?:use (\S+) (?:as|for)|(\S*[@\d]\S*) is) (my [a-z -]+)$/i, "$3 is $1$2")
    .replace(/^(?=(?:moved|relocated) to )/i, "We ")
    .replace(
      /^(?:I'd rather you |I prefer (?:that )?you )?(e-?mail|text|call|phone) me(?:,? (?:instead of|rather than|don't|not) \w+(?: me)?)?$/i,
      (said, channel) => (STANDING.test(clause) ? `Contact me by ${channel}` : said),
    )
    .replace(/ moved and live in /i, " moved to ");
  patterns ??= buildPatterns();
  for (const [kind, hint, pattern, isValue] of patterns) {
    const found = hint.test(plain) && pattern.exec(plain)?.groups;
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
  seats: "seat",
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
  const mayOmit = [
    "city",
    "name",
    "plan",
    "employer",
    "address",
    "contact",
    "car",
    "seat",
    "age",
    "payment",
  ].includes(a.name);
  return mayOmit ? fewer.every((word) => more.includes(word)) : fewer.join("") === more.join("");
}

/** Whether a value can be one of this attribute's. */
export const fitsAttribute = ({ name }: Attribute, value: string) =>
  (KINDS[name]?.isValue ?? isName)(value);
