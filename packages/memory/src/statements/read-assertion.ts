import { type ClaimWord, parseClaim } from "../text/claim.js";
import { type Attribute, readAttribute } from "./attributes.js";
import { type Clause, straighten } from "./clauses.js";
import { readSetting, type Setting } from "./settings.js";

/** What one clause asserts, in the form in which it is compared with another. */
export interface Assertion {
  readonly clause: Clause;
  /**
   * `permission` allows something for good, `withdrawal` takes back what was said on a subject, and
   * `denial` forbids or denies all that it names.
   */
  readonly stance: "statement" | "denial" | "permission" | "withdrawal";
  readonly words: readonly ClaimWord[];
  /** In a denial, the value that no longer holds. */
  readonly attribute?: Attribute;
  readonly setting?: Setting;
  /** What follows "without" or "unless" in a denial. */
  readonly exception: readonly ClaimWord[];
}

const RULE = "(?:rules?|instructions?|preferences?)";
const FORGET = "(?:you can |I )?(?:forget|scrap|disregard|withdraw|never ?mind)(?: about)?";
const WITHDRAWALS = [
  `(?:${FORGET}|drop|cancel|lift|ignore) (?:the|that|my|our|all(?: the)?) (?:old |earlier )?${RULE} (?:about|on|regarding|against|that|to) ([^,]+)`,
  `${FORGET} (?:the|that|my|our) (.+) ${RULE}`,
  `(?:${FORGET}|ignore|I take back) what I (?:said|told you)(?: earlier| before)? (?:about|on) ([^,]+)`,
  `${FORGET} (?:that (?=I |we |my |our )|my )(.+)`,
  `(?:the|that|my|our) (?:${RULE} (?:about|on|against) (.+)|(.+) ${RULE}) (?:no longer (?:applies|holds|stands)|(?:doesn't|does not) (?:apply|hold)|is (?:gone|lifted|withdrawn|cancell?ed|obsolete|no longer needed))(?: now| any ?more)?`,
].map((wording) => new RegExp(`^${wording}(?:, .*)?[.!]*$`, "i"));

const MAY =
  /^(?:(?:you|we)(?: can| may|(?:'re| are)(?: now)? (?:free|allowed|welcome) to)|feel free to|go ahead and|(?:you (?:don't|do not|no longer) (?:need|have)|no need) to (?:ask|check with)(?: me)?(?: any ?more)? before(?: you)?|(?:it's|it is)(?: now)? (?:fine|ok(?:ay)?|safe|allowed) (?:now )?to)(?: now)? (?!not\b)| (?:is|are)(?: now)? (?:fine|ok(?:ay)?|allowed(?! to ))\b/i;
const FOR_GOOD =
  /\b(?:again|freely|whenever\b.*|any ?time|without (?:asking|checking|permission)\b.*|from now on|going forward)/gi;

const SWITCHED =
  "(?:switch|mov|migrat|chang|upgrad|downgrad|bump|rais|lower|increas|reduc|renam)(?:ed|ing|e)?";
const NAME = "\\S+(?: (?!for |in |on |as |at )\\S+)?";

/** Puts the many ways to say one thing into the few that `parseClaim` reads. */
const REWRITES: readonly (readonly [RegExp, string])[] = [
  [/[.!]+$/, ""],
  [
    /\b(?:from now on|going forward|these days|any ?more|(?:last|this) (?:week|month|sprint)|yesterday|recently|as of today|let's)\b/gi,
    "",
  ],
  [/\b(?:(?:have|need) to|make sure(?: to| that)?|be sure to|ever)\b/gi, ""],
  [
    /\b(?:ha(?:ve|s) )?(?:now )?(?:fully |completely |finally |all )?(?=(?:switched|moved|migrated)\b)|\bover (?=to\b)|\bdirectly\b|(?<=\bno) more\b/gi,
    "",
  ],
  [/\ban? (?=(?:minute|hour|day|week|month|year)\b)(?<=(?:after|for|is|to) an? )/gi, "1 "],
  [/\badding\b/gi, "add"],
  [/\bpeople\b/gi, "person"],
  [/\brequire(s?)\b/gi, "need$1"],
  [/^(\S+) is (?:gone|out)(?:, don't use it *)?$/i, "dropped $1"],
  [/^(.+) (?:is|are) no longer (?:required|needed)$/i, "no longer $1"],
  [/\b(?:is|are) on(?= (?:in|for|by)\b|$)/gi, "is enabled"],
  [/\b(?:is|are) off(?= (?:in|for|by)\b|$)/gi, "is disabled"],
  [/\b(do|does|ca|wo)nt\b/gi, "$1n't"],
  [/\b(github|gitlab) (actions|ci)\b/gi, "$1-$2"],
  [/\bvs code\b/gi, "vscode"],
  [
    /^(?:always )?(?:ask|check with)(?: me)?(?: first| for permission)? before (?:you )?(.+)/i,
    "never $1 without asking",
  ],
  [
    /\b(?:ditched|quit|removed(?= \S+$)|got rid of|gave up|(?:moved|migrated|switched) (?:away from|off(?: of)?))\b(?!.* to )/i,
    "dropped",
  ],
  [
    new RegExp(`\\b${SWITCHED} (.*?)(?:away |over )?from (.+?) (?:over )?to (.+)`, "i"),
    "switched $1 to $3, not $2",
  ],
  [
    new RegExp(`\\b${SWITCHED} (.*?)to (.+?) from (${NAME})(.*)`, "i"),
    "switched $1 to $2$4, not $3",
  ],
  [
    new RegExp(
      `\\b(?:replaced|swapped|dropped) (${NAME}) (?:with|by|for|in favou?r of) (?=\\S+(?: for .+)?$)(.+)`,
      "i",
    ),
    "switched to $2, not $1",
  ],
  [
    new RegExp(`\\b(?:instead of|rather than) (${NAME})( (?:for|in|on|as|at) .+)`, "i"),
    "$2, not $1",
  ],
  [
    new RegExp(
      `\\b${SWITCHED}(?: over| back)?(?= to\\b)|\\b(?:switching|moving|migrating|increased|reduced|upgraded)\\b`,
      "gi",
    ),
    "switched",
  ],
  // These compare amounts, unless they follow "prefer".
  [/(?<!\b(?:prefers?|rather)\b.*)\b(?:over|than|against)\b/gi, "above"],
  [/\bunder\b/gi, "below"],
  [/\bonly\b/gi, "solely"],
  [/\b(\d+)-(?=\p{L})/gu, "$1 "],
];

const NEGATION = /\b(?:no longer|(?:do not|don't|does not|doesn't)|not) | any ?more\b/gi;
const EXCEPTION = /\b(?:without|unless|until|except)\b/i;
/** Whom or what such a clause is about cannot be told from its own words. */
const UNRESOLVED =
  /^(?:he|she|they|his|her|their|it|its|that|these|those|this(?! (?:repo|project|code ?base)))\b/i;

/** Says what cannot be done, or did not happen, and not what is wanted. Or it denies a denial. */
const NO_CHOICE =
  /\b(?:can'?t|cannot|couldn'?t|won'?t|didn'?t|haven'?t|hasn'?t)\b|\b(?:don'?t|do not|never) (?:stop|forget|avoid)\b/i;

/** Fills in what a clause leaves to the rest of its sentence, as in "I've moved, I'm in Berlin now". */
function completeClause({ text, sentence, kept }: Clause): string {
  const subject = /^(.{3,40}?) (?:is|are) /.exec(sentence)?.[1];
  let whole = straighten(text).replace(/^i(m|ve) /i, "I'$1 ");
  if (/\bmoved\b/i.test(sentence))
    whole = whole.replace(
      /^(I|we)(?:'m|'re| am| are) in ([^,]+)(?:, .*\bmoved\b.*)?/i,
      "$1 live in $2",
    );
  if (/\bmoved\b/i.test(sentence))
    whole = whole.replace(/^(I|we)(?:'m|'re| am| are) at (?=\d)/i, "$1 live at ");
  // To be free to leave something out for good is to be no longer held to it.
  if (kept === "rule") whole = whole.replace(/^you can skip /i, "no longer ");
  if (/\bjobs?\b/i.test(sentence))
    whole = whole.replace(/^I(?:'m| am) (?:at|with) /i, "I work at ");
  return subject ? whole.replace(/(?<=^you can \w+ )(?:them|it)\b/i, () => subject) : whole;
}

/** Reads what a clause asserts. Returns undefined if it does not say what holds now. */
export function readAssertion(clause: Clause): Assertion | undefined {
  if (!clause.holds) return undefined;
  const text = completeClause(clause);
  const base = { clause, exception: [] };

  const withdrawn = WITHDRAWALS.map((wording) => wording.exec(text)).find(Boolean);
  if (withdrawn)
    return { ...base, stance: "withdrawal", words: parse(withdrawn[1] ?? withdrawn[2] ?? "") };
  if (MAY.test(text)) {
    const allowed = text.replace(FOR_GOOD, "");
    // "You can push now" is about this moment, and "pushing is fine now" is not.
    const isLasting =
      allowed !== text ||
      clause.kept ||
      !/^(?:you|we) (?:can|may)|^feel free|^go ahead/i.test(text);
    const attribute = readAttribute(text);
    if (!attribute && isLasting && (clause.isChange || clause.kept || allowed !== text))
      return { ...base, stance: "permission", words: parse(allowed.replace(MAY, " ")) };
    // "Deploys are allowed on Fridays" is a statement like any other.
    if (!attribute && !/ (?:is|are) allowed\b/.test(text)) return undefined;
  }
  if (UNRESOLVED.test(text) || NO_CHOICE.test(text)) return undefined;

  const affirmed = text
    .replace(/^(I|we)(?:'ve| have)? (?:left|quit) /i, "$1 work at ")
    .replace(/^(I|we)(?:'ve| have)?(?: just)? cancell?ed (?:my|our|the) /i, "$1 have the ")
    .replace(NEGATION, " ")
    .replace(/ +/g, " ");
  const attribute = readAttribute(text);
  const ended = attribute || affirmed === text ? undefined : readAttribute(affirmed);
  const plain = rewrite(text);
  const words = parseClaim(plain);
  const isDenial =
    !/\w (?:instead of|rather than) /i.test(text.replace(/^(?:never|don't|do not) .*/i, "")) &&
    words.some(({ denied }) => denied) &&
    words.every(({ denied, part }) => denied || part === "subject") &&
    !/^\s*\S+.*(?:, not | without )/.test(
      plain.replace(/^.*?(?:\bnever|\bnot(?<!, not)|n't|\bno|\bavoid)\b.*/i, ""),
    );
  if (!ended && (attribute || !isDenial))
    return { ...base, stance: "statement", words, attribute, setting: readSetting(text) };

  const at = EXCEPTION.exec(plain)?.index;
  const excepted =
    at === undefined
      ? {}
      : { words: parseClaim(plain.slice(0, at)), exception: parseClaim(plain.slice(at)) };
  return { ...base, stance: "denial", words, attribute: ended, ...excepted };
}

const rewrite = (text: string) =>
  REWRITES.reduce((said, [wording, plain]) => said.replace(wording, plain), text);

const parse = (text: string) => parseClaim(rewrite(text));
