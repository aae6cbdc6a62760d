import { analyse, splitWords } from "@keelson/retrieval";
import { findFamily } from "../text/claim.js";
import { SHORT_FORMS } from "../text/lexicon.js";
import { classifyPlace } from "./places.js";

/*
 * Reads "I moved to Berlin" and "my size is L" as the value of something that its owner has one of
 * at a time, whichever way it is worded.
 */

export interface Attribute {
  /** Whose it is. Empty for the speaker's own, and the team's. */
  readonly owner: string;
  readonly name: string;
  /** Which one is meant, such as "shoe" for a size. */
  readonly qualifier: string;
  /** As it was written. */
  readonly value: string;
  /** Words of which another statement about it has at least one. */
  readonly cues: string;
}

interface AttributeKind {
  /** What "my … is" calls it. */
  readonly nouns: string;
  /** Other wordings. `WHO` stands for the subject, and the value follows. */
  readonly wordings?: readonly string[];
  readonly cues?: string;
  isValue(value: string): boolean;
}

const LANGUAGES =
  "english|french|german|spanish|italian|portuguese|dutch|polish|swedish|danish|norwegian|finnish|czech|greek|turkish|russian|ukrainian|arabic|hebrew|hindi|chinese|mandarin|japanese|korean|vietnamese|romanian|hungarian|catalan";
const TIERS =
  "free|basic|starter|standard|plus|pro|professional|premium|business|team|family|enterprise|gold|silver|platinum";
const CHANNELS = "e-?mail|phone|telephone|call|sms|text|whatsapp|post|letter|slack|signal|telegram";
const SIZE = "\\d?x{0,3}[sl]|m|(?:extra[- ]|x-)?(?:small|large)|medium";
const GARMENTS =
  "(?:t-)?shirt|shoe|boot|dress|jacket|coat|trouser|pant|jean|top|hat|ring|glove|sweater|hoodie";

const matches = (pattern: string) => (value: string) =>
  new RegExp(`^(?:${pattern})$`, "i").test(value);
const isShort = (value: string) => value.split(" ").length <= 4;
const isName = (value: string) => /^(?:the )?[\p{Lu}\d`]|\w[./@_]\w/u.test(value) && isShort(value);
const isWord = (value: string) =>
  isShort(value) &&
  !/^(?:not|no|an?|the|to|too|on|in|at|so|very|still|also|back|when|if|later|wrong|incorrect|\w+(?:ing|ed|lt))\b/.test(
    value,
  );
const isStreet = (value: string) =>
  /^(?:(?:flat|apt\.?|apartment|unit) )?\d+\w?,? \p{L}|^\p{L}[\p{L} .'-]+ \d{1,4}[a-z]?(?:,|$)/iu.test(
    value,
  );
const isChoice = (value: string) => findFamily(value.toLowerCase()) !== undefined;
export const isLetterSize = matches(SIZE);

const MOVED = "(?:moved|relocated)(?: house| back| over)?(?: from [^,]+?)? to";
const ADDRESSED =
  "(?:answer|reply|respond|write|speak|talk|communicate|e-?mail)(?: to| with)?(?: me)?";

/** The first kind whose wording and value both fit is taken. */
const KINDS: Readonly<Record<string, AttributeKind>> = {
  email: {
    nouns: "e-?mail(?: address)?",
    wordings: ["(?:you can )?(?:e-?mail|reach|contact|write to) me (?:at|on)"],
    cues: "reach contact write mail",
    isValue: matches("\\S+@\\S+"),
  },
  phone: {
    nouns:
      "(?:tele)?phone(?: number)?|(?:mobile|cell)(?: phone)?(?: number)?|(?<=^my (?:new )?)number",
    wordings: ["(?:you can )?(?:call|reach|text|phone) me (?:at|on)"],
    cues: "number mobile cell call reach text",
    isValue: matches("[+(]?\\d[\\d ().-]{5,}"),
  },
  plan: {
    nouns: "(?:subscription )?plan|subscription|tier|membership",
    wordings: [
      `WHO (?:on|(?:upgraded|downgraded|switched|moved|changed|subscribed)(?: back)?(?: from .+?)? to)(?= (?:the |an? )?(?:(?:${TIERS})$|\\S+ (?:plan|tier|subscription|membership)$))`,
    ],
    cues: `subscription tier membership ${TIERS.replaceAll("|", " ")}`,
    isValue: (value) =>
      isName(value) ||
      matches(
        `(?:the )?(?:${TIERS}|monthly|annual|yearly)|(?:the |an? )?\\S+ (?:plan|tier|subscription|membership)`,
      )(value),
  },
  address: {
    nouns: "address",
    wordings: [
      `WHO (?:lives? (?:at|on)|${MOVED})`,
      "(?:always )?(?<shipping>ship|deliver|send)(?: (?:all )?(?:my )?(?:orders|parcels|packages|deliveries|everything))? to",
    ],
    cues: "live moved relocated ship deliver send",
    isValue: isStreet,
  },
  city: {
    nouns: "city|town|location|country",
    wordings: [`WHO (?:(?:lives?|living|based|located|settled|resides?) in|${MOVED})`],
    cues: "live based located settled reside moved relocated town location country",
    isValue: (value) =>
      !isChoice(value) &&
      (classifyPlace(value) !== undefined || /^\p{Lu}[\p{L}\d ,.'-]+$/u.test(value)),
  },
  size: {
    nouns: "size",
    wordings: [
      `WHO (?:(?:wears?|takes?)(?: an?)?(?: size)?|(?:an? )?size|an?(?= (?:${SIZE})$)|(?:went|gone|moved) (?:up|down) to(?: an?)?(?: size)?)`,
    ],
    cues: "wear take small medium large xs xl xxl went",
    isValue: matches(`(?:an? )?(?:${SIZE}|(?:(?:eu|us|uk) ?)?\\d{1,2}(?:\\.5)?(?: (?:eu|us|uk))?)`),
  },
  employer: {
    nouns: "employer|company|workplace",
    wordings: [
      "WHO (?:(?:works?|working|employed) (?:at|for|by)|(?:started|got|took|have)(?: working| work| a(?: new)? job) (?:at|with|for)|started at|(?:changed|switched) jobs to|joined(?= (?!slack|discord|zoom|teams)\\S+$))",
    ],
    cues: "work employed company job joined started",
    isValue: isName,
  },
  job: {
    nouns: "job(?: title)?|occupation|profession",
    wordings: ["WHO (?:works?|working) as"],
    cues: "work title occupation profession",
    isValue: (value) => /^an? /.test(value) || isName(value),
  },
  name: {
    nouns: "name",
    wordings: ["WHO (?:called|named)"],
    cues: "called",
    isValue: (value) => isName(value) || (isWord(value) && value.split(" ").length <= 2),
  },
  contact: {
    nouns: "contact(?: method| channel| preference)?|way to (?:reach|contact) me",
    wordings: [
      "(?:always |only )?(?:contact|reach|notify|message) me (?:only )?(?:by|via|on|through|over)",
      "WHO (?:prefers?|rather|like|want)(?: to)? (?:be |being )?(?:contacted|reached|notified|contact) (?:by|via|on|through|over)",
      "WHO prefers?",
    ],
    cues: `reach notify ${CHANNELS.replace("e-?mail", "email").replaceAll("|", " ")}`,
    isValue: matches(`(?:${CHANNELS})s?(?: calls?| messages?)?`),
  },
  nickname: {
    nouns: "nickname",
    wordings: [
      "(?:you can |just |always )?(?:call me|address me as)",
      "WHO (?:go(?:es)? by|prefers? to be called)",
    ],
    cues: "call address go",
    isValue: (value) => /^\p{Lu}/u.test(value) && isShort(value) && !isChoice(value),
  },
  language: {
    nouns: "language",
    wordings: [
      `(?:always |only )?${ADDRESSED}(?: only)? in`,
      `WHO (?:prefers?|like|want)(?: (?:my |your |all )?(?:answers|replies|responses|e-?mails|messages|support) in| (?:you )?to ${ADDRESSED} in)`,
      "(?:WHO prefers?|(?:let's )?switch(?: back)? to)",
    ],
    cues: LANGUAGES.replaceAll("|", " "),
    isValue: matches(LANGUAGES),
  },
};

/** Other things that there is one of. Their value has to look like a name. */
const ROLES = "lead|owner|manager|boss|approver|on-call|ceo|cto";
const SINGULAR = `${ROLES}|time ?zone|(?:zip|postal|post) ?code|zip|birthday|username|currency|editor|shell|branch|region|url|host|hostname|domain|provider|channel|bucket|model|theme|deadline`;
/** There is one favourite or default of anything. */
const ONLY = "favou?rite|default|primary";

const WHO =
  "(?!.*(?:n't|\\b(?:never|no longer)) )(?<owner>I|we|(?:the )?(?:user|customer)|(?:my|our|the) \\S+(?: \\S+)??|(?!(?:now|I|we)\\b)\\S+(?: \\S+)??)(?:'m|'re|'ve|'d|'s| am| are| is| have| has| would)?";
const WHOSE = "(?<owner>my|our|the|(?:(?:my|our|the) )?\\S+?'s)";
const IS = "(?: is| are| should be| has changed to| changed to|'s|:| =)";
/** Says when, or how surely, and nothing of the value. */
const ADVERBS =
  /,? \b(?:now(?! on)|nowadays|these days|currently|actually|just|recently|finally|usually|normally|still|again|instead(?! of)|please|from now on|going forward|(?:as of |since |starting )?(?:today|yesterday|(?:last|this) (?:week(?:end)?|month|year|spring|summer|autumn|fall|winter))|(?:a|an|two|three|a few|a couple of|\d+) (?:day|week|month)s? ago|in (?:january|february|march|april|may|june|july|august|september|october|november|december))\b/gi;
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
      `(?:(?:I|we)(?:'ve| have|'d like to| need to| want to)? )?(?:change|update|set|switch)d? ${WHOSE} ${thing}(?: from .+?)? to`,
      `(?<qualifier>new )(?<noun>${nouns})(?::| is)`,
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
      (one): Pattern => [undefined, compile(one), (value) => isName(value) || isChoice(value)],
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
    .trim();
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
    return {
      owner: toKey(owner),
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
