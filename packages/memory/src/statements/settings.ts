import { analyse } from "@keelson/retrieval";
import { findFamily } from "../text/claim.js";
import { SHORT_FORMS } from "../text/lexicon.js";
import { convertNumbersToDigits } from "../text/numbers.js";
import { removeAdverbs } from "./attributes.js";
import { CHANGED_TO } from "./clauses.js";
import { classifyPlace } from "./places.js";
import { findShape } from "./value-shapes.js";

/*
 * Reads "the staging port is 8443" and "staging listens on 9443" as one subject with two values.
 * Any subject will do, so the value's shape and the words that lead to it have to show that the
 * subject has only one.
 */

export interface Setting {
  /** Equal for two ways of naming one subject. */
  readonly subject: string;
  /** How the value belongs to it: `is`, `place`, `changed`, or a verb's own name. */
  readonly relation: string;
  readonly value: string;
  readonly shape: string;
  /** A second value may only add to the first, unless it is said to be a change. */
  readonly mayHaveSeveral: boolean;
}

const BE = "(?:is|are)";
const IN = "(?:in|on|at|under)";

interface Link {
  readonly wording: string;
  readonly relation?: string;
  /** What the wording would be as part of the subject, as "costs" is "the price of". */
  readonly noun?: string;
  readonly several?: true;
}

/** The words between a subject and its value. */
const LINKS: readonly Link[] = [
  { wording: `listens? on(?: port)?|(?:${BE}|runs?) on port|uses? port`, noun: "port" },
  { wording: `(?:${BE}|runs?) on(?= \\d{4,5}$)`, noun: "port" },
  { wording: `${BE} (?:kept|retained|stored) for`, noun: "retention" },
  { wording: `${BE} (?:limited to|capped at)`, noun: "limit" },
  { wording: `expires? (?:after|in)|${BE} valid for`, noun: "expiry" },
  { wording: "times? out (?:after|in|at)", noun: "timeout" },
  { wording: "costs?", noun: "price" },
  { wording: `${BE} due(?: on| by)?`, noun: "deadline" },
  { wording: `${BE} (?:called|named)`, noun: "name" },
  { wording: `${BE} (?:owned|led|managed) by`, noun: "owner" },
  { wording: "reports? to", noun: "manager" },
  { wording: `lasts?|takes?|${BE} set to` },
  {
    wording: `(?:(?:ha(?:s|ve)(?: been)?|was|were|got|${BE}) )?(?<change>${CHANGED_TO})(?: back| up| down)?(?: from .+?)? to`,
  },
  {
    wording: `(?:${BE}(?: (?:hosted|based|located|stored|kept|deployed|held|served|tracked))?|lives?|sits?) ${IN}`,
    relation: "place",
  },
  { wording: `${BE} (?<verb>written) in` },
  { wording: `runs? ${IN}|go(?:es)? to`, relation: "place", several: true },
  {
    wording: `${BE} (?<verb>hashed|encrypted|signed|generated|formatted|bundled|compiled|managed|handled|done) (?:with|by|using|via)`,
  },
  { wording: `${BE} (?<verb>\\w+ed|sent|rebuilt|run|paid)(?: ${IN})?(?= every | the \\w+ of )` },
  { wording: `${BE}|=` },
];

const WE = "(?:(?:I|we)(?:'ve|'re|'m| have| are| am)? )";
const PERSON = "(?<value>(?!(?:I|we|the|our|my)\\b)\\S+(?: \\S+)?)";

/** Wordings in which the subject does not come first. */
const INVERTED: readonly Link[] = [
  {
    wording: `${WE}?(?:${CHANGED_TO})(?: back)? to (?:an? )?(?<subject>\\S+) (?<value>v?\\d[\\d.]*)`,
  },
  {
    wording: `${WE}(?:use|target|on|have)(?: an?)? (?<subject>(?!an? )\\S+) (?<value>v?\\d[\\d.]*)`,
    several: true,
  },
  {
    wording: `${WE}?(?<change>${CHANGED_TO}) (?<subject>.+?)(?: back| up| down)?(?: from .+?)? to (?<value>.+)`,
  },
  {
    wording: `we (?:host|store|keep|track) (?<subject>.+?) ${IN} (?<value>.+)`,
    relation: "place",
  },
  {
    wording: `(?:(?:we|the team) |(?<user>\\S+(?: \\S+){0,3}?) )?uses? (?<value>\\S+(?: \\S+)??) (?:for|as) (?<subject>.+)`,
  },
  { wording: `${PERSON} (?:owns|leads|manages|heads) (?<subject>the .+)`, noun: "owner" },
  {
    wording: `${PERSON} (?:maintains|runs|is (?:responsible for|in charge of)) (?<subject>.+)`,
    noun: "owner",
    several: true,
  },
];

const INDEFINITE = /^(?:an?|one|another|some|there|I|we|you)\b/i;
/** There can be any number of these, or which one is meant changes from day to day. */
const UNSETTLED =
  /\b(?:bug|problem|issue|error|failure|cause|fix|culprit|option|example|alternative|candidate|friend|colleague|customer|client|user|member|reviewer|maintainer|contributor|dependency|sibling|brother|sister|cousin|hobby|meeting|appointment|flight|order|file|answer|result|link|source|reference|ticket|task|goal|dog|cat|pet|son|daughter|child)$/i;
/** Several tools can serve one of these. */
const BROAD =
  /^(?:the |our )?(?:test(?:s|ing)|lint(?:ing)?|styling|storage|monitoring|development|security|analytics|communication|design|marketing|payments|backend|frontend|app|api|ui|work)$/i;
/** What a value that is an ordinary word can be the value of. */
const TAKES_WORDS =
  /\b(?:level|mode|format|strategy|algorithm|encoding|theme|priority|name)(?: (?:in|for|of|on) .+)?$/i;

const SYNONYMS: Readonly<Record<string, string>> = {
  maximum: "limit",
  cap: "limit",
  ttl: "expiry",
  lifetime: "expiry",
  expiration: "expiry",
  cost: "price",
};
/** Words of a subject that only repeat what the value's shape shows. */
const IMPLIED: Readonly<Record<string, RegExp>> = {
  DATE: /^(?:date|day)$/,
  WEEKDAY: /^(?:date|day)$/,
  TIME: /^time$/,
  DURATION: /^(?:duration|length|period)$/,
  BYTES: /^size$/,
  VERSION: /^version$/,
  NUMBER: /^(?:version|number|count)$/,
  HOST: /^(?:url|address)$/,
  CHANNEL: /^(?:channel|name)$/,
  PATH: /^(?:name|path|folder|directory|location)$/,
};

function toSubjectKey(subject: string, shape: string): string {
  const words = (
    subject
      .toLowerCase()
      .replace(/(?<=\S) (?:server|service)(?= port$)/, "")
      .match(/[\p{L}\p{N}]+(?:[./@_-][\p{L}\p{N}]+)*/gu) ?? []
  )
    .map((word) => SHORT_FORMS.get(word) ?? word)
    .map((word) => SYNONYMS[word] ?? word)
    .filter((word) => !/^(?:the|our|its|s|new|current|of|for|in|on)$/.test(word))
    .filter((word) => !IMPLIED[shape]?.test(word));
  return [...new Set(words.map((word) => analyse(word).join("-")))].sort().join(" ");
}

let patterns: (Link & { pattern: RegExp })[] | undefined;

const buildPatterns = () =>
  [
    ...INVERTED,
    ...LINKS.map(({ wording, ...rest }) => ({
      ...rest,
      wording: `(?<subject>\\S+(?: \\S+){0,7}?) (?:${wording}) (?<value>.+)`,
    })),
  ].map((one) => ({ ...one, pattern: new RegExp(`^${one.wording}$`, "i") }));

/** What a verb of change says of a name. "Moved" gives a new place, and leaves the thing as it was. */
function readChange(verb: string): Pick<Link, "relation" | "noun"> {
  if (/^(?:moved|migrated)$/i.test(verb)) return { relation: "place" };
  if (/^renamed$/i.test(verb)) return { relation: "is", noun: "name" };
  return { relation: /^(?:changed|switched|set)$/i.test(verb) ? "is" : "changed" };
}

/** Reads a clause as the value of its subject, if it is worded as one. */
export function readSetting(clause: string): Setting | undefined {
  // One word before a colon is a label, such as "TODO".
  const plain = removeAdverbs(clause).replace(/(?<= \S+): /, " = ");
  patterns ??= buildPatterns();
  for (const { pattern, ...link } of patterns) {
    const { subject, value = "", verb, change, user = "" } = pattern.exec(plain)?.groups ?? {};
    const found = subject === undefined ? undefined : findShape(value);
    if (subject === undefined || found === undefined) continue;

    const isNamed = found === "NAME" || found === "WORD";
    const { relation = verb?.toLowerCase() ?? (change ? "changed" : "is"), noun = "" } =
      change && isNamed ? readChange(change) : link;
    if (found === "WORD" && !verb && noun !== "name" && !TAKES_WORDS.test(subject)) continue;
    // "Ana is Dutch" and "Ana is in Sales" describe her. "The broker is Kafka" says which one it is.
    if (isNamed && !change && !noun && plain.startsWith(subject) && !/ |s$/.test(subject))
      return undefined;
    const shape = isNamed ? "NAME" : found;
    const key = toSubjectKey(`${user} ${subject} ${noun}`, shape);
    if (key === "" || INDEFINITE.test(subject)) return undefined;
    return {
      subject: key,
      relation,
      value: convertNumbersToDigits(value)
        .toLowerCase()
        .replace(/[`"']|^an? |^https?:\/\/|\/$|(?<=\d) /g, "")
        .replace(/(?<=\d[smhd])(?:ec(?:ond)?|in(?:ute)?|our|ay)s?\b/g, ""),
      shape,
      mayHaveSeveral: link.several === true || UNSETTLED.test(subject) || BROAD.test(subject),
    };
  }
  return undefined;
}

/** "Apache Kafka" says no other thing than "Kafka". */
const isSameValue = (a: Setting, b: Setting) =>
  a.value === b.value ||
  (a.shape === "NAME" && (a.value.endsWith(` ${b.value}`) || b.value.endsWith(` ${a.value}`)));

/** Whether the later setting gives the same subject another value. */
export function changesSetting(later: Setting, earlier: Setting, isChange: boolean): boolean {
  if (later.subject !== earlier.subject || isSameValue(later, earlier)) return false;
  if (later.mayHaveSeveral && !isChange) return false;
  const both = [later, earlier];
  const isChanged = both.some(({ relation }) => relation === "changed");
  // The 18 of "Node 18" may become 20.11.
  if (both.every(({ shape }) => /^(?:NUMBER|VERSION)$/.test(shape)))
    return isChanged || later.relation === earlier.relation;
  if (later.shape !== earlier.shape) return false;
  // A shape such as a path's shows which thing about the subject is meant. A name does not.
  if (later.shape !== "NAME")
    return (
      later.relation === earlier.relation ||
      both.every(({ relation }) => /^(?:is|place|changed)$/.test(relation))
    );
  // Jest and Playwright do different jobs.
  const [family, oldFamily] = both.map(({ value }) => findFamily(value));
  if (family !== undefined && oldFamily !== undefined && family !== oldFamily) return false;
  // A town lies in a country, and a district that no list has may lie in the town.
  return (
    later.relation === earlier.relation &&
    !isChanged &&
    classifyPlace(later.value) === classifyPlace(earlier.value)
  );
}
