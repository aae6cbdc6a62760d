import { findFamily } from "../text/claim.js";
import { classifyPlace } from "./places.js";

/* The things that a person has one of at a time, and the English for each. */

export interface AttributeKind {
  /** What "my … is" calls it. */
  readonly nouns: string;
  /** Other wordings. `WHO` stands for the subject, and the value follows. */
  readonly wordings?: readonly string[];
  readonly cues?: string;
  isValue(value: string): boolean;
}

export const LANGUAGES =
  "english|french|german|spanish|italian|portuguese|dutch|polish|swedish|danish|norwegian|finnish|czech|greek|turkish|russian|ukrainian|arabic|hebrew|hindi|chinese|mandarin|japanese|korean|vietnamese|romanian|hungarian|catalan";
const TIERS =
  "free|basic|starter|standard|plus|pro|professional|premium|business|team|family|enterprise|gold|silver|platinum";
const CHANNELS = "e-?mail|phone|telephone|call|sms|text|whatsapp|post|letter|slack|signal|telegram";
const SIZE = "\\d?x{0,3}[sl]|m|(?:extra[- ]|x-)?(?:small|large)|medium";
export const GARMENTS =
  "(?:t-)?shirt|shoe|boot|dress|jacket|coat|trouser|pant|jean|top|hat|ring|glove|sweater|hoodie";

const matches = (pattern: string) => (value: string) =>
  new RegExp(`^(?:${pattern})$`, "i").test(value);
const isShort = (value: string) => value.split(" ").length <= 4;
export const isName = (value: string) =>
  /^(?:the )?[\p{Lu}\d`]|\w[./@_]\w/u.test(value) && isShort(value);
export const isWord = (value: string) =>
  isShort(value) &&
  !/^(?:not|no|an?|the|to|too|on|in|at|so|very|still|also|back|when|if|later|wrong|incorrect|\w+(?:ing|ed|lt))\b/.test(
    value,
  );
const isStreet = (value: string) =>
  /^(?:(?:flat|apt\.?|apartment|unit) )?\d+\w?,? \p{L}|^\p{L}[\p{L} .'-]+ \d{1,4}[a-z]?(?:,|$)/iu.test(
    value,
  );
export const isAlternative = (value: string) => findFamily(value.toLowerCase()) !== undefined;
export const isLetterSize = matches(SIZE);

const MOVED = "(?:moved|relocated)(?: house| back| over)?(?: from [^,]+?)? to";
const ADDRESSED =
  "(?:answer|reply|respond|write|speak|talk|communicate|e-?mail)(?: to| with)?(?: me)?";

/** The first kind whose wording and value both fit is taken. */
export const KINDS: Readonly<Record<string, AttributeKind>> = {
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
      `WHO (?:on|ha(?:ve|s)|(?:upgraded|downgraded|switched|moved|changed|subscribed)(?: back)?(?: from .+?)? to)(?= (?:the |an? )?(?:(?:${TIERS})$|\\S+ (?:plan|tier|subscription|membership)$))`,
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
    wordings: [`WHO (?:(?:lives?|living|based|located|settled|resides?) in|based out of|${MOVED})`],
    cues: "live based located settled reside moved relocated town location country",
    isValue: (value) =>
      !isAlternative(value) &&
      (classifyPlace(value) !== undefined || /^\p{Lu}[\p{L}\d ,.'-]+$/u.test(value)),
  },
  size: {
    nouns: "size",
    wordings: [
      `WHO (?:(?:wears?|takes?)(?: an?)?(?: size)?|(?:back to |need )?(?:an? )?size|an?(?= (?:${SIZE})$)|(?:went|gone|moved) (?:up|down) to(?: an?)?(?: size)?)`,
    ],
    cues: "wear take small medium large xs xl xxl went",
    isValue: matches(`(?:an? )?(?:${SIZE}|(?:(?:eu|us|uk) ?)?\\d{1,2}(?:\\.5)?(?: (?:eu|us|uk))?)`),
  },
  employer: {
    nouns: "employer|company|workplace",
    wordings: [
      "WHO (?:(?:works?|working|employed) (?:at|for|by)|(?:started|got|took|have)(?: working| work| a(?: new)? job) (?:at|with|for)|started at|left \\S+ (?:and joined|for)|(?:changed|switched) jobs to|joined(?= (?!slack|discord|zoom|teams)\\S+$))",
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
  age: {
    nouns: "age",
    wordings: ["WHO turned", "WHO(?= \\d+ years old$)", "(?<owner>I)(?:'m| am)(?= [1-9]\\d$)"],
    cues: "years old turned",
    isValue: matches("\\d{1,2}(?: years old)?"),
  },
  car: {
    nouns: "car",
    wordings: ["WHO (?:drives?|driving)"],
    cues: "drive",
    isValue: (value) => /^an? \p{Lu}/u.test(value) && isShort(value),
  },
  seat: {
    nouns: "seat(?:ing)?(?: preference)?",
    wordings: ["WHO (?:prefers?|rather have)(?: to sit| sitting)?(?: (?:by|at|on|in))?"],
    cues: "window aisle middle",
    isValue: matches("(?:an? |the )?(?:(?:window|aisle|middle) seats?|aisle|(?<=the )window)"),
  },
  payment: {
    nouns: "payment method",
    wordings: ["WHO (?:pays?|prefers? (?:to pay|paying)) (?:by|with|via|in)"],
    cues: "pay method",
    isValue: matches(
      "(?:an? |my )?(?:(?:credit |debit |gift )?card|cash|paypal|(?:apple|google) pay|invoice|(?:bank|wire) transfer|direct debit|che(?:que|ck)|klarna|venmo|visa|mastercard|amex)",
    ),
  },
  name: {
    nouns: "name",
    wordings: ["WHO(?<='m|'s| am| is| are) (?:called|named)"],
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
    isValue: (value) => /^\p{Lu}/u.test(value) && isShort(value) && !isAlternative(value),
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
export const ROLES = "lead|owner|manager|boss|approver|on-call|ceo|cto";
export const SINGULAR = `${ROLES}|time ?zone|(?:zip|postal|post) ?code|zip|birthday|username|currency|editor|shell|branch|region|url|host|hostname|domain|provider|channel|bucket|model|theme|deadline`;
/** There is one favourite or default of anything. */
export const ONLY = "favou?rite|default|primary";
